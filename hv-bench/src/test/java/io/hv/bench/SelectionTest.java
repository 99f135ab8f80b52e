package io.hv.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectionTest {
  @Test
  void everyRowHasANameOfItsOwn() {
    assertThat(rows()).contains("cancel-1m").doesNotHaveDuplicates();
  }

  @Test
  void nameTakesATableARowOrTheRowsThatStartWithIt() {
    assertThat(rows("timers")).contains("cancel-1m", "flood").doesNotContain("plain");
    assertThat(rows("Push-1K")).containsExactly("push-1k");
    assertThat(rows("cancel", "heap")).containsExactly("cancel-1m", "cancel-1k", "heap");
  }

  @Test
  void onlyLeavesTheOtherContendersOut() {
    assertThat(heats(List.of("cancel-1m"), List.of("hv", "wheel")).getFirst().contenderNames())
        .containsExactly("hv", "wheel");
  }

  @Test
  void everyHeadlineIsARow() {
    assertThat(rows()).containsAll(Bench.HEADLINES.keySet());
  }

  @Test
  void nioRowsAreForHvAndNettyAlone() {
    assertThat(rows("nio-pipelined"))
        .containsExactly("nio-pipelined-plain", "nio-pipelined-browser");
    assertThat(heats(List.of("nio"), List.of()))
        .allSatisfy(heat -> assertThat(heat.contenderNames()).containsExactly("hv", "netty"));
  }

  @Test
  void unknownNamesAreRefused() {
    assertThatThrownBy(() -> rows("cancel-1")).hasMessageContaining("'cancel-1'; see --list");
    assertThatThrownBy(() -> heats(List.of("timers"), List.of("vertx")))
        .hasMessageContaining("'vertx' runs in none");
  }

  private static List<String> rows(String... names) {
    return heats(List.of(names), List.of()).stream()
        .flatMap(heat -> heat.rows().stream())
        .map(Row::name)
        .toList();
  }

  private static List<Heat> heats(List<String> names, List<String> only) {
    return Table.select(Bench.TABLES, names, only).stream()
        .flatMap(t -> t.heats().stream())
        .toList();
  }
}
