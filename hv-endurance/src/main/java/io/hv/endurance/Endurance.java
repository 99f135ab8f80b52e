package io.hv.endurance;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs the full forms, and exits with 1 if one fails. */
final class Endurance {
  static final List<String> DRIVERS = List.of("epoll", "nio");
  private static final Duration SOAK_ROUND = Duration.ofMillis(400);

  private Endurance() {}

  static void main(String[] args) throws Exception {
    List<String> words = new ArrayList<>(List.of(args));
    List<String> named = DRIVERS.stream().filter(words::contains).toList();
    List<String> drivers = named.isEmpty() ? DRIVERS : named;
    words.removeAll(DRIVERS);
    String what = words.isEmpty() ? "" : words.removeFirst();
    boolean passed = false;
    try (Kit kit = Kit.create()) {
      if (what.equals("overload") && Overload.NAMES.containsAll(words)) {
        passed = overload(kit, drivers, words.isEmpty() ? Overload.NAMES : words);
      } else if (what.equals("soak") && String.join(" ", words).matches("([1-9]\\d{0,5})?")) {
        int minutes = words.isEmpty() ? 20 : Integer.parseInt(words.getFirst());
        passed = soak(kit, drivers, Duration.ofMinutes(minutes));
      } else {
        System.err.println("usage: soak [DRIVER] [MINUTES], or overload [DRIVER] [SCENARIO...]");
        System.err.println("drivers: " + DRIVERS + "\nscenarios: " + Overload.NAMES);
      }
    }
    System.exit(passed ? 0 : 1);
  }

  private static boolean overload(Kit kit, List<String> drivers, List<String> scenarios) {
    boolean passed = true;
    for (String driver : drivers) {
      for (String scenario : scenarios) {
        System.out.printf("%-6s%-20s", driver, scenario);
        try (Child child = new Child(kit, driver, Scale.FULL)) {
          System.out.println(Overload.run(scenario, child, Scale.FULL));
        } catch (Exception | AssertionError failure) {
          System.out.println("FAILED: " + failure);
          passed = false;
        }
      }
    }
    return passed;
  }

  private static boolean soak(Kit kit, List<String> drivers, Duration length) throws Exception {
    List<Callable<Boolean>> soaks = new ArrayList<>();
    drivers.forEach(driver -> soaks.add(() -> soak(kit, driver, length)));
    boolean passed = true;
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Boolean> soak : threads.invokeAll(soaks)) {
        passed &= soak.get();
      }
    }
    return passed;
  }

  private static boolean soak(Kit kit, String driver, Duration length) {
    try (Child child = new Child(kit, driver, Scale.FULL)) {
      Soak soak = new Soak(child);
      long rounds = length.dividedBy(SOAK_ROUND) / Soak.SAMPLES;
      List<Sample> samples =
          soak.run(Soak.SAMPLES, rounds, SOAK_ROUND, each -> say(driver, each.toString()));
      List<Drift> drifts = Drift.of(samples, Drift.WHEN_WARM);
      say(driver, soak.connections() + " connections");
      drifts.forEach(drift -> say(driver, drift.toString()));
      return drifts.stream().allMatch(Drift::isFlat);
    } catch (Exception | AssertionError failure) {
      say(driver, "FAILED: " + failure);
      return false;
    }
  }

  private static void say(String driver, String text) {
    System.out.println("%-6s%s".formatted(driver, text));
  }
}
