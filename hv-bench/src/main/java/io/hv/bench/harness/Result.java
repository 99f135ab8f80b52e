package io.hv.bench.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a row yielded: for each contender, the values of each round. */
public record Result(Row row, Map<String, List<double[]>> rounds) {

  /** Every contender's samples of one figure. */
  Map<String, Samples> field(int figure) {
    Map<String, Samples> field = new LinkedHashMap<>();
    rounds.forEach(
        (name, all) -> field.put(name, new Samples(all.stream().map(v -> v[figure]).toList())));
    return field;
  }
}
