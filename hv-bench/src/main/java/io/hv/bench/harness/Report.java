package io.hv.bench.harness;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes results as a Markdown table, a line for each figure. */
public final class Report {
  private Report() {}

  /** The title, the conditions and the column names. */
  public static String head(Table table, Race race) {
    return """
    ## %s

    JDK %s on %d cores, `%s`. Rounds: %d of %s s. Medians, +- half their range. Less is better; \
    a ratio is the peer's figure over hv's. "Close" means that the ranges allow either verdict.

    | row | work | unit | hv | peers | ratio | target | verdict |
    |---|---|---|---|---|---|---|---|
    """
        .formatted(
            table.title(),
            Runtime.version(),
            Runtime.getRuntime().availableProcessors(),
            String.join(" ", race.jvmFlags()),
            race.rounds(),
            number(race.length().toNanos() / 1e9));
  }

  /** The lines of one row. */
  public static String lines(Result result) {
    StringBuilder lines = new StringBuilder();
    Row row = result.row();
    for (int i = 0; i < row.figures().size(); i++) {
      Map<String, Samples> field = result.field(i);
      List<Target> targets = row.figures().get(i).targets();
      Samples hv = field.get(Contender.HV);
      List<String> peers = field.keySet().stream().filter(n -> !n.equals(Contender.HV)).toList();
      List<String> rivals = targets.stream().flatMap(t -> t.rival(field).stream()).toList();
      lines.append(
          Stream.of(
                  i == 0 ? row.name() : "",
                  i == 0 ? row.work() : "",
                  row.figures().get(i).unit(),
                  hv == null ? "" : cell(hv),
                  cells(field, peers),
                  hv == null ? "" : ratios(hv, field, rivals.isEmpty() ? peers : rivals),
                  targets.stream().map(Target::text).collect(joining("; ")),
                  targets.stream().map(target -> target.verdict(field)).collect(joining("; ")))
              .collect(joining(" | ", "| ", " |\n")));
    }
    return lines.toString();
  }

  /** Three significant digits. */
  static String number(double value) {
    return Double.isNaN(value)
        ? "-"
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private static String cells(Map<String, Samples> field, List<String> names) {
    return field.entrySet().stream()
        .filter(peer -> names.contains(peer.getKey()))
        .map(peer -> peer.getKey() + " " + cell(peer.getValue()))
        .collect(joining(", "));
  }

  private static String cell(Samples samples) {
    return number(samples.median())
        + (samples.values().size() > 1 ? " +-" + Math.round(100 * samples.spread()) + "%" : "");
  }

  private static String ratios(Samples hv, Map<String, Samples> field, List<String> names) {
    return field.entrySet().stream()
        .filter(peer -> names.contains(peer.getKey()) && hv.median() > 0)
        .map(peer -> number(peer.getValue().median() / hv.median()) + "x " + peer.getKey())
        .collect(joining("; "));
  }
}
