package io.hv.bench.harness;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Runs heats. Contenders take turns round by round, so a drift in the machine touches them all. */
public record Race(int rounds, Duration length, Duration longestWarming, List<String> extraFlags) {
  private static final List<String> FLAGS =
      List.of(
          "-Xms768m",
          "-Xmx768m",
          // Otherwise a short run charges those who allocate for the first touch of each page.
          "-XX:+AlwaysPreTouch",
          // A compiler thread that ends would take its CPU time out of the sum.
          "-XX:-UseDynamicNumberOfCompilerThreads",
          "--enable-native-access=ALL-UNNAMED",
          // Netty follows it too.
          "-Dhv.driver=epoll",
          // Netty and ActiveJ at their best.
          "--sun-misc-unsafe-memory-access=allow",
          "-Dio.netty.noUnsafe=false",
          "-Dio.netty.leakDetection.level=disabled",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
  private static final Duration WARMING_ROUND = Duration.ofMillis(250);
  private static final double SETTLED_COMPILER_SHARE = 0.03;
  private static final long PATIENCE_SECONDS = 60;

  static {
    // nginx and wrk would not notice that the race is over.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
  }

  List<String> jvmFlags() {
    return Stream.concat(FLAGS.stream(), extraFlags.stream()).toList();
  }

  /** Returns a result for each row, or throws as soon as a contender fails or answers wrongly. */
  public List<Result> run(Heat heat) throws IOException {
    List<Result> results = new ArrayList<>();
    for (Row row : heat.rows()) {
      Map<String, List<double[]>> values = new LinkedHashMap<>();
      heat.contenderNames().forEach(name -> values.put(name, new ArrayList<>()));
      results.add(new Result(row, values));
    }
    Map<String, Entrant> running = new HashMap<>();
    try {
      List<Contender> order = new ArrayList<>(heat.contenders());
      if (heat.warm()) {
        for (Contender contender : order) {
          warm(contender.name(), entrant(contender, running), heat.rows());
        }
      }
      for (int round = 0; round < rounds; round++) {
        for (Result result : results) {
          for (Contender contender : order) {
            record(result, contender.name(), entrant(contender, running));
            if (!heat.warm()) {
              stop(running);
            }
          }
        }
        Collections.rotate(order, -1);
      }
    } finally {
      stop(running);
    }
    return results;
  }

  private Entrant entrant(Contender contender, Map<String, Entrant> running) throws IOException {
    Entrant entrant = running.get(contender.name());
    if (entrant == null) {
      try {
        entrant = contender.launcher().start(jvmFlags());
      } catch (Exception e) {
        throw new IOException(contender.name() + " did not start: " + e.getMessage(), e);
      }
      running.put(contender.name(), entrant);
    }
    return entrant;
  }

  private static void stop(Map<String, Entrant> running) {
    running.values().forEach(Entrant::close);
    running.clear();
  }

  private void record(Result result, String name, Entrant entrant) throws IOException {
    double[] values = measure(result.row(), name, entrant, length);
    result.rounds().computeIfAbsent(name, _ -> new ArrayList<>()).add(values);
    System.err.printf(
        "  %s, %s: %s%n",
        result.row().name(),
        name,
        Arrays.stream(values).mapToObj(Report::number).collect(joining(" ")));
  }

  /** Goes round the rows until each has run and the JIT compiler has fallen quiet. */
  private void warm(String name, Entrant entrant, List<Row> rows) throws IOException {
    long start = System.nanoTime();
    boolean settled = false;
    int runs = 0;
    int quietRuns = 0;
    while (runs < rows.size()
        || (!settled && System.nanoTime() - start < longestWarming.toNanos())) {
      long before = System.nanoTime();
      long compiled = entrant.compilerNanos();
      measure(rows.get(runs++ % rows.size()), name, entrant, WARMING_ROUND);
      boolean quiet =
          entrant.compilerNanos() - compiled
              < SETTLED_COMPILER_SHARE * (System.nanoTime() - before);
      quietRuns = quiet ? quietRuns + 1 : 0;
      // Among many rows, one that is quiet says little about the others.
      settled = quietRuns > rows.size() / 6;
      if (entrant.compilerNanos() == 0) {
        return; // Not a JVM.
      }
    }
    System.err.printf(
        "  %s (pid %d) warmed for %.1f s%s%n",
        name,
        entrant.pid(),
        (System.nanoTime() - start) / 1e9,
        settled ? "" : ", and is still compiling");
  }

  private static double[] measure(Row row, String name, Entrant entrant, Duration length)
      throws IOException {
    long limit = 4 * length.toSeconds() + PATIENCE_SECONDS;
    CompletableFuture<Void> watchdog = new CompletableFuture<Void>().orTimeout(limit, SECONDS);
    watchdog.exceptionally(
        _ -> {
          System.err.println("  " + name + " is stuck after " + limit + " s; ending it");
          entrant.kill();
          return null;
        });
    try {
      return row.measurement().take(entrant, length);
    } catch (Exception e) {
      throw new IOException(name + " failed in " + row.name() + ": " + e, e);
    } finally {
      watchdog.complete(null);
    }
  }
}
