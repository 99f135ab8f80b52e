package io.hv.loop.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

final class ChoiceTest {
  private static final Platform LINUX = new Platform("Linux", "aarch64", "io.hv.loop", true);
  private static final Platform NO_ACCESS = new Platform("Linux", "amd64", "io.hv.loop", false);
  private static final Platform RISC_V = new Platform("Linux", "riscv64", "io.hv.loop", true);
  private static final Platform MAC = new Platform("Mac OS X", "aarch64", "io.hv.loop", false);

  @Test
  void epollIsChosenWhereItCanBeHad() {
    assertThat(Choice.of("", LINUX)).isEqualTo(new Choice(true, null));
    assertThat(Choice.of("", RISC_V)).isEqualTo(new Choice(false, null));
    assertThat(Choice.of(" ", MAC)).isEqualTo(new Choice(false, null));
  }

  @Test
  void adviceNamesTheMissingFlagUnlessNioWasAskedFor() {
    assertThat(Choice.of("", NO_ACCESS).advice()).contains("--enable-native-access=io.hv.loop");
    assertThat(Choice.of("nio", NO_ACCESS).advice()).isNull();
  }

  @Test
  void nameIsReadInAnyCaseAndSpacing() {
    assertThat(Choice.of(" EPoll ", LINUX).epoll()).isTrue();
    assertThat(Choice.of("NIO", LINUX).epoll()).isFalse();
  }

  @Test
  void forcedDriverThatCannotBeHadNamesTheWayOut() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Choice.of("epoll", MAC))
        .withMessageEndingWith("not Mac OS X on aarch64: use nio");
    assertThatIllegalStateException()
        .isThrownBy(() -> Choice.of("epoll", NO_ACCESS))
        .withMessageEndingWith("start java with --enable-native-access=io.hv.loop");
    assertThatIllegalStateException()
        .isThrownBy(() -> Choice.of("kqueue", LINUX))
        .withMessage("-Dhv.driver=kqueue names no driver: use epoll or nio, or leave it out");
  }
}
