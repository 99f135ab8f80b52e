package io.hv.endurance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * The quick forms. One child takes all that is meant for its driver, since starting one is slow.
 */
@EnabledOnOs(OS.LINUX)
class QuickTest {
  /** A JVM this young is still compiling, so only a gross leak of memory can show. */
  private static final Sample WHEN_COLD = new Sample(4096, 16_384, 32_768, 4, 12, 12);

  @AutoClose private static Kit kit;

  @BeforeAll
  static void createKit() throws Exception {
    kit = Kit.create();
  }

  @ParameterizedTest
  @FieldSource("io.hv.endurance.Endurance#DRIVERS")
  void serverOutlastsASoakAndEveryOverload(String driver) throws Exception {
    try (Child child = new Child(kit, driver, Scale.QUICK)) {
      List<Sample> samples = new Soak(child).run(8, 3, Duration.ZERO, _ -> {});
      assertThat(Drift.of(samples, WHEN_COLD)).allMatch(Drift::isFlat);

      for (String scenario : Overload.NAMES) {
        assertThatCode(
                () ->
                    System.out.println(
                        scenario + ": " + Overload.run(scenario, child, Scale.QUICK)))
            .as(scenario)
            .doesNotThrowAnyException();
      }
    }
  }
}
