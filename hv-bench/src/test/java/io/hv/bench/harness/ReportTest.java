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

  private void ran(String name, double... values) {
    rounds.put(name, Arrays.stream(values).mapToObj(value -> new double[] {value}).toList());
  }

  private String line(Target target) {
    return Report.lines(
        new Result(new Row("row", "work", Entrant::round, new Figure("ns", target)), rounds));
  }
}
