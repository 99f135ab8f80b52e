package io.hv.bench.harness;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import com.sun.management.ThreadMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * The contender's end of the line to its {@link Entrant}: a question on standard input, numbers on
 * standard output. The JVM ends with its input, so it cannot outlive the race.
 */
public final class Child {
  static final String ANSWER = "= ";
  static final String HEAP = "heap";
  static final String ALLOCATED = "allocated";
  private static final ThreadMXBean THREADS =
      ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

  private Child() {}

  /** Runs the named class's {@code main}. A throw on any thread ends the JVM, loops and all. */
  static void main(String[] args) throws ReflectiveOperationException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          LoggerFactory.getLogger(Child.class).error("{} failed", thread.getName(), failure);
          System.exit(1);
        });
    Method main = Class.forName(args[0]).getDeclaredMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  /** Announces a listening server, and never returns. */
  public static void serve(int port) {
    serve(port, _ -> new double[0]);
  }

  /** Runs a round of the given length each time that it is asked to, and never returns. */
  public static void work(Function<Duration, double[]> round) {
    serve(0, round);
  }

  /** The bytes of heap in use after a full collection. */
  public static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .mapToLong(usage -> usage.getUsed())
        .sum();
  }

  /** The bytes that all threads have allocated on the heap so far. */
  public static long allocated() {
    return THREADS.getTotalThreadAllocatedBytes();
  }

  /** Announces a listening server that also runs rounds of its own, and never returns. */
  public static void serve(int port, Function<Duration, double[]> round) {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
    try {
      answer(port);
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        switch (line) {
          case HEAP -> answer((double) liveHeap());
          case ALLOCATED ->
              answer((double) (allocated() - THREADS.getCurrentThreadAllocatedBytes()));
          default -> answer(round.apply(Duration.parse(line)));
        }
      }
      System.exit(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void answer(double... values) {
    System.out.println(
        Arrays.stream(values).mapToObj(Double::toString).collect(joining(" ", ANSWER, "")));
  }
}
