package io.hv.http.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.fuzz.Target;
import io.hv.http.Body;
import io.hv.http.Headers;
import io.hv.http.Request;
import io.hv.http.Response;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The answer to a conditional request stays inside the file, and a plain range gets what RFC 9110,
 * 14.1.2 says. The input has a line for each of {@link #HEADERS}.
 */
@SuppressWarnings("StringConcatToTextBlock") // Each line end is part of a seed.
public final class RangeTarget implements Target {
  private static final List<String> HEADERS =
      List.of(
          "Range",
          "If-Range",
          "If-Modified-Since",
          "If-Unmodified-Since",
          "If-None-Match",
          "If-Match");
  private static final Pattern PLAIN = Pattern.compile("bytes=(\\d{0,30})-(\\d{0,30})");
  private static final Instant CHANGED = Instant.parse("1994-11-06T08:49:37Z");

  @Override
  public List<String> seeds() {
    return List.of(
        "bytes=5-«9»9",
        "bytes=«0»10-",
        "bytes=-3",
        "bytes=9223372036854775806-9223372036854775808",
        "Bytes = 0« »- 1«,2-3»\n\"v1\"",
        "bytes=0-0\n"
            + "Sun, 06 Nov 1994 08:49:37 GMT\n"
            + "Saturday, 05-Nov-94 08:49:37 GMT\n"
            + "Sun Nov  6 08:49:37 1994",
        "bytes=1-2\n\n\n\n«W/\"v0\", »\n*");
  }

  @Override
  public void check(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", HEADERS.size());
    Request request = Request.get("/");
    for (int i = 0; i < lines.length; i++) {
      if (!lines[i].isEmpty()) {
        request = request.withHeader(HEADERS.get(i), lines[i].replaceAll("\\p{Cntrl}", " "));
      }
    }
    for (long size : new long[] {0, 1, 10, Long.MAX_VALUE}) {
      String answer = answer(request, size);
      Matcher plain = PLAIN.matcher(lines[0]);
      if (lines.length == 1 && size > 0 && plain.matches()) {
        assertThat(answer).isIn(model(plain.group(1), plain.group(2), BigInteger.valueOf(size)));
      }
    }
  }

  private static String answer(Request request, long size) {
    List<String> sent = new ArrayList<>();
    Content.Slicer slicer =
        (position, count) -> {
          assertTrue(position >= 0 && count >= 0 && count <= size - position, "outside the file");
          sent.add("bytes " + position + "-" + (position + count - 1) + "/" + size);
          return Body.empty();
        };
    Response response =
        Conditional.answer(
            request, new Content(size, "\"v1\"", CHANGED, slicer), "a/b", Headers.of());
    assertEquals(1, sent.size(), "the file is handed over once, to be sent or closed");
    if (response.status() != 206) {
      return String.valueOf(response.status());
    }
    assertEquals(sent, response.headers().all("Content-Range"));
    return sent.getFirst();
  }

  /** Returns the answers that are allowed. */
  private static List<String> model(String from, String to, BigInteger size) {
    if (from.isEmpty() && to.isEmpty()) {
      return List.of("200");
    }
    BigInteger end = size.subtract(BigInteger.ONE);
    BigInteger first =
        from.isEmpty() ? size.subtract(size.min(new BigInteger(to))) : new BigInteger(from);
    BigInteger last = from.isEmpty() || to.isEmpty() ? end.max(first) : new BigInteger(to);
    if (last.compareTo(first) < 0) {
      return List.of("200", "416");
    }
    return List.of(
        first.compareTo(end) > 0 ? "416" : "bytes " + first + "-" + last.min(end) + "/" + size);
  }
}
