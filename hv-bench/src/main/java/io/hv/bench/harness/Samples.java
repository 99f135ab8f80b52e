package io.hv.bench.harness;

import java.util.List;

/** One contender's values for one figure, a value for each round. */
record Samples(List<Double> values) {
  Samples {
    values = values.stream().sorted().toList();
  }

  double best() {
    return values.getFirst();
  }

  double worst() {
    return values.getLast();
  }

  double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  /** Half the distance from best to worst, as a share of the median. */
  double spread() {
    return median() == 0 ? 0 : (worst() - best()) / 2 / Math.abs(median());
  }
}
