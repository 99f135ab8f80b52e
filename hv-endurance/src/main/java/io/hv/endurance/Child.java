package io.hv.endurance;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A {@link Server} in a JVM of its own, which ends at once if its heap runs out. */
final class Child implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  final Kit kit;
  final String driver;
  private final Process process;
  private final Path log;
  private final int plainPort;
  private final int securePort;

  Child(Kit kit, String driver, Scale scale) throws IOException {
    this.kit = kit;
    this.driver = driver;
    log = Files.createTempFile(kit.folder(), driver, ".log");
    String limited = "ulimit -n " + scale.descriptors() + " && exec \"$@\"";
    List<String> command = new ArrayList<>(List.of("sh", "-c", limited, "sh", Kit.jdk("java")));
    command.addAll(scale.jvmOptions());
    command.addAll(
        List.of(
            // With all of the heap resident from the start, growth is native memory's alone.
            "-Xms" + scale.heapMib() + "m",
            "-Xmx" + scale.heapMib() + "m",
            "-XX:+AlwaysPreTouch",
            // Left alone, a full collection keeps some dead objects, to save moving live ones.
            "-XX:MarkSweepDeadRatio=0",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+DisplayVMOutputToStderr",
            "-XX:NativeMemoryTracking=summary",
            "--enable-native-access=ALL-UNNAMED",
            "-Dhv.driver=" + driver,
            "-cp",
            kit.classPath(),
            Server.class.getName(),
            kit.folder().toString()));
    process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    String[] ports = answer().split(" ", -1);
    plainPort = Integer.parseInt(ports[0]);
    securePort = Integer.parseInt(ports[1]);
  }

  int port(boolean secure) {
    return secure ? securePort : plainPort;
  }

  Sample sample() throws IOException {
    if (process.isAlive()) {
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    }
    return Sample.parse(answer());
  }

  private String answer() throws IOException {
    String line = process.inputReader(US_ASCII).readLine();
    if (line == null) {
      throw new IOException("the server has died: " + Files.readString(log));
    }
    return line;
  }

  /** Throws if the server has logged anything but the warnings that overload calls for. */
  void checkLog() throws IOException {
    // A busy machine holds loops too, and what that costs a client is measured at the client.
    String text = Files.readString(log).replaceAll("\\[hv-watchdog].*\n.*\n(\t.*\n)*+", "");
    List<String> lines = new ArrayList<>(text.lines().toList());
    lines.removeIf(line -> line.matches("Picked up .*|.* WARN .*(memoryBudget|clients waiting).*"));
    Check.that(lines.isEmpty(), "the server logged " + lines.stream().limit(12).toList());
  }

  /** Sends SIGTERM, and leaves its input open. */
  void terminate() {
    process.toHandle().destroy();
  }

  /** Returns its exit status, which has to come before the grace for a shutdown is over. */
  int awaitExit() throws InterruptedException {
    Check.that(
        process.waitFor(Server.GRACE.toSeconds() - 5, TimeUnit.SECONDS), "the server did not stop");
    return process.exitValue();
  }

  boolean hasLogged(String text) throws IOException {
    return Files.readString(log).contains(text);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
