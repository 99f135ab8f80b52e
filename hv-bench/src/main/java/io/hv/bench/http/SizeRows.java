package io.hv.bench.http;

import static io.hv.bench.harness.Contender.server;
import static io.hv.bench.harness.Target.aheadOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Sizes;
import io.hv.bench.load.Dialogue;
import io.hv.bench.load.PingPong;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** HTTP at three sizes. The load is not wrk, which has no rounds shorter than a second. */
public final class SizeRows {
  static final int[] DEPTHS = {1, 5, 50};
  static final String LAST_HEADER = "X-Last";
  private static final int CONNECTIONS = 16;
  private static final String BOUNDARY = "----FormBoundary7MA4YWxkTrZu0gW";

  private SizeRows() {}

  /** One pair of processes serves every row. */
  public static Heat heat() {
    return Heat.warm(
        List.of(server("hv", HvHttp.class, "sizes"), server("vertx", VertxHttp.class, "sizes")),
        Stream.of(
                calls("headers", "headers: %,d", n -> headers(n, 20), 3, 30, 300),
                calls("long-header", "a header of %,d B", n -> headers(1, n), 100, 2_000, 20_000),
                calls("chunks", "%,d chunks of 8 B, echoed", SizeRows::chunks, 10, 1_000, 10_000),
                calls("parts", "a form of %,d parts", SizeRows::fields, 5, 50, 500),
                calls("upload", "a form with a file of %,d kB", SizeRows::file, 1, 100, 1_000),
                calls("filters", "filters that set a header: %d", SizeRows::filtered, DEPTHS),
                crowds("deferred", "a reply from a later task, %d at a time"),
                crowds("blocking", "a blocking handler, %d at a time"))
            .flatMap(List::stream)
            .toList());
  }

  private static List<Row> calls(String kind, String text, IntFunction<Call> call, int... sizes) {
    return Sizes.of(
        kind, text, (name, work, size) -> row(name, work, call.apply(size), CONNECTIONS), sizes);
  }

  private static List<Row> crowds(String kind, String text) {
    Call call = Call.get("/" + kind, "", Plaintext.TEXT);
    return Sizes.of(kind, text, (name, work, size) -> row(name, work, call, size), 1, 25, 250);
  }

  private static Row row(String name, String work, Call call, int connections) {
    PingPong load = new PingPong(call.over(Dialogue::plain), connections, 1);
    return new Row(name, work, load, Cost.figures(aheadOf("vertx")));
  }

  /** The handler looks up the last header and answers with its length. */
  private static Call headers(int count, int length) {
    String value = ": " + "v".repeat(length) + "\n";
    String others = each(count - 1, i -> "X-Header-" + i + value);
    return Call.get("/header", others + LAST_HEADER + value, "" + length);
  }

  private static Call chunks(int count) {
    String head = Call.head("POST", "/echo", "Transfer-Encoding: chunked\n");
    String body = "01234567".repeat(count);
    return new Call(head + "8\r\n01234567\r\n".repeat(count) + "0\r\n\r\n", () -> body, false);
  }

  private static Call fields(int count) {
    String value = "a field's value";
    return form(each(count, i -> part("name=\"field" + i + "\"", value)), count * value.length());
  }

  /** Random bytes, as in a photo, so that some begin like the boundary. */
  private static Call file(int kilobytes) {
    byte[] bytes = new byte[kilobytes * 1_000];
    new SplittableRandom(1).nextBytes(bytes);
    String head = "name=\"file\"; filename=\"a.bin\"\r\nContent-Type: " + App.BINARY;
    return form(part(head, new String(bytes, ISO_8859_1)), bytes.length);
  }

  private static String part(String head, String content) {
    return "--%s\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n"
        .formatted(BOUNDARY, head, content);
  }

  /** The handler answers with the length of all the parts' contents. */
  private static Call form(String parts, int contentBytes) {
    String body = parts + "--" + BOUNDARY + "--\r\n";
    String headers =
        "Content-Type: multipart/form-data; boundary=%s\nContent-Length: %s\n"
            .formatted(BOUNDARY, body.length());
    return new Call(Call.head("POST", "/form", headers) + body, () -> "" + contentBytes, false);
  }

  /** Each filter counts itself in an attribute, and the handler answers with the count. */
  private static Call filtered(int depth) {
    return Call.get("/filters" + depth + "/count", "", "" + depth);
  }

  private static String each(int count, IntFunction<String> text) {
    return IntStream.range(0, count).mapToObj(text).collect(joining());
  }
}
