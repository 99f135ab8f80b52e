package io.hv.bench.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A contender's running process, seen from the harness. */
public final class Entrant implements AutoCloseable {
  private final Process process;
  private final int port;
  private final boolean child;
  private final long started = System.nanoTime();

  /** Takes over a server for a loopback port, which is no {@link Child} and takes no questions. */
  public Entrant(Process process, int port) {
    this(process, port, false);
  }

  private Entrant(Process process, int port, boolean child) {
    this.process = process;
    this.port = port;
    this.child = child;
  }

  static Entrant jvm(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    return new Entrant(process, (int) answer(process)[0], true);
  }

  /** The loopback port of a server. */
  public int port() {
    return port;
  }

  /** The time since the process was taken over. */
  public Duration age() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  /** Whether the process still runs. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Has a JVM in {@link Child#work} run one round. */
  public double[] round(Duration length) throws IOException {
    return ask(length.toString());
  }

  /** A JVM's bytes of heap in use after a full collection. */
  public double liveHeap() throws IOException {
    return ask(Child.HEAP)[0];
  }

  /** The bytes that a JVM has allocated on its heap so far, or NaN for another program. */
  double allocated() throws IOException {
    return child ? ask(Child.ALLOCATED)[0] : Double.NaN;
  }

  /**
   * The CPU time so far, in user and kernel mode, of every living thread but the JIT compiler's,
   * which a long run would amortize. The collector's threads count.
   */
  double cpuMicros() throws IOException {
    return cpuNanos(false) / 1e3;
  }

  long pid() {
    return process.pid();
  }

  long compilerNanos() throws IOException {
    return cpuNanos(true);
  }

  /** Ends the process at once, which fails whatever waits for it. */
  void kill() {
    process.destroyForcibly();
  }

  @Override
  public void close() {
    process.destroy();
    if (process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().isAlive()) {
      kill();
    }
  }

  // schedstat counts nanoseconds, where ProcessHandle counts hundredths of a second.
  private long cpuNanos(boolean compiler) throws IOException {
    long nanos = 0;
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
      for (Path thread : threads.toList()) {
        try {
          if (Files.readString(thread.resolve("comm")).contains("CompilerThre") == compiler) {
            nanos += Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
          }
        } catch (IOException e) {
          if (Files.exists(thread)) {
            throw e;
          }
        }
      }
    }
    return nanos;
  }

  private double[] ask(String question) throws IOException {
    process.getOutputStream().write((question + "\n").getBytes(US_ASCII));
    process.getOutputStream().flush();
    return answer(process);
  }

  private static double[] answer(Process process) throws IOException {
    for (String line; (line = process.inputReader().readLine()) != null; ) {
      if (line.startsWith(Child.ANSWER)) {
        return Arrays.stream(line.split(" ")).skip(1).mapToDouble(Double::parseDouble).toArray();
      }
      System.err.println(line);
    }
    throw new IOException("the process ended without an answer");
  }
}
