package io.hv.http.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.Headers;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class FieldsTest {
  @Test
  void everyNameIsFoundInAnotherCaseWhileMoreAreAdded() {
    Headers headers = Headers.of();
    for (int i = 0; i < 1_000; i++) {
      String name = Integer.toString(i, Character.MAX_RADIX);
      assertThat(headers.get(name)).isEmpty();

      headers = headers.plus(name, "old").with(name.toUpperCase(Locale.ROOT), "new");

      assertThat(headers.all(name)).containsExactly("new");
    }
  }

  @Test
  void fieldsThatAreMadeAtOnceAreLikeThoseAddedInTurn() {
    Fields fields = Fields.of("A", "1", "Connection", "close", "b", "2");

    assertThat(fields).hasToString("A: 1\nConnection: close\nb: 2\n");
    assertThat(fields.get("a")).contains("1");
    assertThat(fields.asksToClose()).isTrue();
  }
}
