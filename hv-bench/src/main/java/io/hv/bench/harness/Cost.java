package io.hv.bench.harness;

import java.util.List;
import java.util.concurrent.Callable;

/** What one operation costs a contender's process. */
public final class Cost {
  private Cost() {}

  /** The figures that {@link #of} yields. A load often saturates first, so CPU time is judged. */
  public static List<Figure> figures(Target... cpu) {
    return List.of(new Figure("us CPU", cpu), new Figure("us elapsed"), new Figure("B allocated"));
  }

  /** Runs work that returns how many operations it has had the entrant do. */
  public static double[] of(Entrant entrant, Callable<? extends Number> work) throws Exception {
    double allocated = entrant.allocated();
    double cpu = entrant.cpuMicros();
    long start = System.nanoTime();
    double count = work.call().doubleValue();
    double elapsed = (System.nanoTime() - start) / 1e3;
    return new double[] {
      (entrant.cpuMicros() - cpu) / count,
      elapsed / count,
      Math.rint((entrant.allocated() - allocated) / count)
    };
  }
}
