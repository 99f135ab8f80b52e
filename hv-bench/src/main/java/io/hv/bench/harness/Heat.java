package io.hv.bench.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Contenders and the rows that they all run. Targets are judged for the one called {@code hv}.
 *
 * @param warm whether one warmed process serves every round, or each round starts a new one
 */
public record Heat(boolean warm, List<Contender> contenders, List<Row> rows) {

  /** Each contender is started and warmed once, for all these rows. */
  public static Heat warm(List<Contender> contenders, List<Row> rows) {
    return new Heat(true, contenders, rows);
  }

  /** Each round has a new process: for memory, which an earlier round would have grown already. */
  public static Heat cold(List<Contender> contenders, List<Row> rows) {
    return new Heat(false, contenders, rows);
  }

  /** The contenders' names, in order. */
  public List<String> contenderNames() {
    return contenders.stream().map(Contender::name).toList();
  }

  /** The same with hv and Netty on NIO, where the one target is to be ahead. */
  public Heat onNio() {
    return new Heat(
        warm,
        contenders.stream().map(contender -> contender.withFlag("-Dhv.driver=nio")).toList(),
        rows.stream().map(Heat::onNio).toList());
  }

  private static Row onNio(Row row) {
    List<Figure> figures = new ArrayList<>();
    for (Figure figure : row.figures()) {
      figures.add(
          figures.isEmpty()
              ? new Figure(figure.unit(), Target.aheadOf("netty"))
              : new Figure(figure.unit()));
    }
    return new Row("nio-" + row.name(), row.work(), row.measurement(), figures);
  }

  Heat narrow(Predicate<Contender> contender, Predicate<Row> row) {
    return new Heat(
        warm, contenders.stream().filter(contender).toList(), rows.stream().filter(row).toList());
  }
}
