package io.hv.bench.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a row yielded: for each contender, the values of each round. */
public record Result(Row row, Map<String, List<double[]>> rounds) {

  /** The samples of one figure, for every contender that has it: NaN stands for none. */
  Map<String, Samples> field(int figure) {
    Map<String, Samples> field = new LinkedHashMap<>();
    rounds.forEach(
        (name, all) -> field.put(name, new Samples(all.stream().map(v -> v[figure]).toList())));
    field.values().removeIf(samples -> Double.isNaN(samples.median()));
    return field;
  }
}
