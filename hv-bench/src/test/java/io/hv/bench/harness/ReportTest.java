package io.hv.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Map<String, List<double[]>> rounds = new LinkedHashMap<>();

  @Test
  void lineHasMediansSpreadsRatioTargetAndVerdict() {
    ran("hv", 110, 90, 100);
    ran("netty", 400, 404, 396);

    assertThat(line(Target.times(2, "netty")))
        .isEqualTo(
            "| row | work | ns | 100 +-10% | netty 400 +-1% | 4x netty | 2x netty | met |\n");
  }

  @Test
  void targetIsJudgedAgainstTheBestPeer() {
    ran("hv", 100);
    ran("slow", 900);
    ran("fast", 150);

    assertThat(line(Target.times(2, "slow", "fast"))).contains("| 1.5x fast |", "missed");
  }

  @Test
  void tieIsNotAhead() {
    ran("hv", 100);
    ran("netty", 100);

    assertThat(line(Target.aheadOf("netty"))).contains("missed");
    assertThat(line(Target.within(5, "netty"))).endsWith("| met |\n");
  }

  @Test
  void verdictThatAnotherRoundWouldReverseIsCalledClose() {
    ran("hv", 50, 55, 57);

    assertThat(line(Target.atMost(56))).endsWith("| met (close) |\n");
    assertThat(line(Target.atMost(40))).endsWith("| **missed** |\n");
  }

  @Test
  void absentPeerIsNeverCountedAsBeaten() {
    ran("hv", 100);
    ran("netty", 200);

    assertThat(line(Target.aheadOf("nginx"))).endsWith("| not run |\n");
    assertThat(line(Target.aheadOf("netty", "nginx"))).endsWith("| met against those run |\n");
  }

  @Test
  void contenderWithoutAFigureIsLeftOutOfItsLine() {
    ran("hv", 100);
    ran("nginx", Double.NaN);

    assertThat(line(Target.atMost(200))).doesNotContain("nginx");
  }

  @Test
  void chartDrawsAWinRightOfTheLineAndTheSameLossAsFarLeft() {
    ran("hv", 100);
    ran("slow", 200);
    ran("fast", 50);
    Chart chart = new Chart(Map.of("row", "Label"));
    for (String peer : List.of("slow", "fast", "absent")) {
      chart.add(result(Target.aheadOf(peer)));
    }

    assertThat(chart.svg())
        .contains(">2x slow<", ">0.5x fast<", ">Label<")
        .containsPattern("<rect x=\"515\" y=\"\\d+\" width=\"170\"")
        .containsPattern("<rect x=\"345\" y=\"\\d+\" width=\"170\"")
        .doesNotContain("absent");
  }

  private void ran(String name, double... values) {
    rounds.put(name, Arrays.stream(values).mapToObj(value -> new double[] {value}).toList());
  }

  private String line(Target target) {
    return Report.lines(result(target));
  }

  private Result result(Target target) {
    return new Result(new Row("row", "work", Entrant::round, new Figure("ns", target)), rounds);
  }
}
