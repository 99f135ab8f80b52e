package io.hv.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronCommandIT {
  @Test
  void printsTheNextRunsInTheZone() throws Exception {
    try (Child hv = Child.hv("cron", "30 2 * * mon", "--zone", "asia/kolkata", "--count", "3")) {
      assertThat(hv.awaitExit()).isZero();
      assertThat(hv.out().lines())
          .hasSize(3)
          .isSorted()
          .doesNotHaveDuplicates()
          .allMatch(line -> line.matches("Mon \\d{4}-\\d\\d-\\d\\d 02:30:00 \\+05:30"));
      assertThat(hv.err()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "61 * * * *, --count=1, minute value \"61\" is not in 0-59",
    "@daily, --zone=Mars, is not a time zone",
    "@daily, --count=0, --count 0 is not in 1-10000",
    "0, README.md, put the expression in quotes"
  })
  void aMistakeCostsOneLine(String expression, String argument, String cause) throws Exception {
    try (Child hv = Child.hv("cron", expression, argument)) {
      assertThat(hv.awaitFailure(2)).startsWith("hv cron: ").contains(cause);
    }
  }
}
