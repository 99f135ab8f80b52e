package io.hv.http.storm;

import io.hv.sim.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Holds a storm to its invariants. A breach is kept, not thrown, since hv would take a throw in a
 * callback for the handler's own.
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
final class Ledger {
  private final List<String> breaches = new ArrayList<>();
  private final Set<Promise> unkept = new LinkedHashSet<>();
  private final Simulation sim;
  private final boolean tracing;

  Ledger(Simulation sim, boolean tracing) {
    this.sim = sim;
    this.tracing = tracing;
  }

  /** Something that has to happen exactly once. */
  final class Promise {
    private final String what;

    private Promise(String what) {
      this.what = what;
    }

    void keep(Object how) {
      note("%s: %s", what, Objects.toString(how, "no error"));
      check(unkept.remove(this), "happened twice: %s, now with %s", what, how);
    }

    boolean isKept() {
      return !unkept.contains(this);
    }
  }

  Promise expect(String what) {
    Promise promise = new Promise(what);
    unkept.add(promise);
    return promise;
  }

  void note(String format, Object... values) {
    if (tracing) {
      System.out.println(sim.elapsed() + " " + format.formatted(values));
    }
  }

  void check(boolean holds, String format, Object... values) {
    if (!holds) {
      breaches.add(format.formatted(values) + " (at " + sim.elapsed() + ")");
      note("BREACH %s", breaches.getLast());
    }
  }

  boolean isSettled() {
    return unkept.isEmpty();
  }

  /** Fails if anything was breached, or has yet to happen. */
  void audit() {
    unkept.forEach(promise -> check(false, "never happened: %s", promise.what));
    if (!breaches.isEmpty()) {
      throw new AssertionError(String.join("\n", breaches));
    }
  }
}
