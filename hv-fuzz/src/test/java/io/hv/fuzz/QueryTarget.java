package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.Request;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A query and a form decode as a model built on the JDK's decoder says. */
final class QueryTarget implements Target {
  private static final Pattern LONE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  @Override
  public List<String> seeds() {
    return List.of(
        "«a=1&b&=c&&»",
        "a+b=«c%20d%2B»",
        "q=100%&r=«%»%4&%zz=%41",
        "«&»=«=»",
        "«%C3%A9\303\251»=%ff%F0%9F?;");
  }

  @Override
  public void check(byte[] input) {
    String text = new String(input, UTF_8);
    Map<String, List<String>> model = model(text);
    boolean few = model.values().stream().mapToInt(List::size).sum() <= 10_000;
    Request form = Request.post("/", "application/x-www-form-urlencoded", Body.of(input));
    if (few) {
      compare(model, form.formParams(), form::form);
    } else {
      assertEquals(400, assertThrows(HttpException.class, () -> form.form("a")).status());
    }
    if (text.chars().noneMatch(c -> c < ' ' || c == 0x7f || c == '#')) {
      Request get = Request.get("/?" + text);
      compare(model, few ? get.queryParams() : model, get::query);
    }
  }

  private static void compare(
      Map<String, List<String>> model,
      Map<String, List<String>> all,
      Function<String, Optional<String>> first) {
    assertEquals(List.copyOf(model.entrySet()), List.copyOf(all.entrySet()));
    Stream.concat(model.keySet().stream().limit(4), Stream.of("absent"))
        .forEach(
            name ->
                assertEquals(
                    Optional.ofNullable(model.get(name)).map(List::getFirst), first.apply(name)));
  }

  private static Map<String, List<String>> model(String text) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    for (String field : text.split("&", -1)) {
      if (!field.isEmpty()) {
        String[] pair = field.split("=", 2);
        fields
            .computeIfAbsent(decode(pair[0]), _ -> new ArrayList<>())
            .add(pair.length == 2 ? decode(pair[1]) : "");
      }
    }
    return fields;
  }

  private static String decode(String text) {
    String bytes =
        LONE_PERCENT.matcher(new String(text.getBytes(UTF_8), ISO_8859_1)).replaceAll("%25");
    return new String(URLDecoder.decode(bytes, ISO_8859_1).getBytes(ISO_8859_1), UTF_8);
  }
}
