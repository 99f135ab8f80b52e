package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.http.Cookie;
import io.hv.http.Request;
import java.util.List;
import java.util.Optional;

/**
 * No cookie hides or runs into its neighbour, and a value that can be set is read back as it was.
 */
final class CookieTarget implements Target {
  @Override
  public List<String> seeds() {
    return List.of(
        "«b=1; »a=2", "a=\"«q»\"; a=second", "«;»a =« »; =; \"", "a=«=»\303\251,\\", "«plain»");
  }

  @Override
  public void check(byte[] input) {
    String text = new String(input, UTF_8);
    String header = text.replaceAll("\\p{Cntrl}", " ");
    read(header, "a")
        .ifPresent(value -> assertTrue(header.contains(value) && !value.contains(";"), value));
    if (!header.contains("id")) {
      assertEquals(Optional.empty(), read(header, "id"));
      assertEquals(Optional.of("7"), read(header + "; id=7", "id"));
    }
    assertEquals(Optional.of("7"), read("id=7;" + header, "id"));

    String set;
    try {
      set = Cookie.of("id", text).toString();
    } catch (IllegalArgumentException refused) {
      return;
    }
    assertEquals(Optional.of(text), read(set, "id"));
  }

  private static Optional<String> read(String header, String name) {
    return Request.get("/").withHeader("Cookie", header).cookie(name);
  }
}
