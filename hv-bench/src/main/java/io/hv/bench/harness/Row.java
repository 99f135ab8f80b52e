package io.hv.bench.harness;

import java.time.Duration;
import java.util.List;

/** One kind of work, the way to measure it, and the figures that come of it. */
public record Row(String name, String work, Measurement measurement, List<Figure> figures) {

  /** Takes the figures in the order in which the measurement returns their values. */
  public Row(String name, String work, Measurement measurement, Figure... figures) {
    this(name, work, measurement, List.of(figures));
  }

  /** One round for one contender. */
  @FunctionalInterface
  public interface Measurement {
    /** Returns a value for each figure, or throws if the contender did the work wrongly. */
    double[] take(Entrant entrant, Duration length) throws Exception;
  }
}
