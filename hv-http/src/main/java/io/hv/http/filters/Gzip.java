package io.hv.http.filters;

import io.hv.http.Body;
import io.hv.http.Filter;
import io.hv.http.Handler;
import io.hv.http.Headers;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.codec.Parameters;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.regex.Pattern;

/** See {@link Filter#gzip}. */
public final class Gzip implements Filter {
  /** Below this a response fits in one packet anyway. */
  private static final int MIN_BYTES = 1024;

  /** Compressing more than this at once would hold the loop for milliseconds. */
  private static final int MAX_BYTES_ON_LOOP = 64 * 1024;

  private static final Pattern ZERO = Pattern.compile("0(\\.0*)?");
  private static final Set<String> OTHER_TYPES =
      Set.of(
          "application/json",
          "application/x-ndjson",
          "application/javascript",
          "application/xml",
          "application/yaml",
          "application/wasm",
          "font/ttf",
          "font/otf");

  @Override
  public Reply filter(Request request, Handler next) throws Exception {
    return next.handle(request).map(response -> encode(request, response));
  }

  private static Reply encode(Request request, Response plain) {
    if (plain.status() == 304) {
      return notModified(request, plain);
    }
    if (!isCompressible(plain)) {
      return plain;
    }
    Response varied = Vary.on(plain, "Accept-Encoding");
    if (!isAccepted(request)) {
      return varied;
    }
    Headers headers = varied.headers().without("Accept-Ranges").without("Content-Length");
    Response zipped = weaken(varied.withHeaders(headers.plus("Content-Encoding", "gzip")));
    Body body = plain.body();
    if (!body.isInMemory()) {
      return zipped.withBody(Body.stream(reader -> body.subscribe(new GzipStream(reader))));
    }
    return body.length().orElseThrow() <= MAX_BYTES_ON_LOOP || request.exchange().isEmpty()
        ? zipped.withBody(compress(body))
        : Reply.later(request.loop().offload(() -> zipped.withBody(compress(body))));
  }

  private static Body compress(Body body) {
    try (Compressor compressor = new Compressor()) {
      return Body.of(compressor.finish(ByteBuffer.wrap(body.bytes())));
    }
  }

  /** A feed is left alone: it would hold a compressor while idle, and be ended without its sum. */
  private static boolean isCompressible(Response response) {
    Headers headers = response.headers();
    String type = Parameters.parse(headers.get("Content-Type").orElse("")).value();
    boolean text =
        (type.startsWith("text/") && !type.equals("text/event-stream"))
            || type.endsWith("+json")
            || type.endsWith("+xml")
            || OTHER_TYPES.contains(type);
    return text
        && response.body().length().orElse(MIN_BYTES) >= MIN_BYTES
        && !response.body().isEndless()
        && !headers.contains("Content-Encoding")
        && !headers.contains("Content-Range")
        && !headers.hasToken("Cache-Control", "no-transform");
  }

  /** RFC 9110, 12.5.3: what is said of gzip by name overrides what is said of {@code *}. */
  private static boolean isAccepted(Request request) {
    boolean any = false;
    for (String item : request.headers().tokens("Accept-Encoding")) {
      Parameters coding = Parameters.parse(item);
      boolean accepted = !ZERO.matcher(coding.get("q").orElse("1")).matches();
      if (coding.value().equals("gzip") || coding.value().equals("x-gzip")) {
        return accepted;
      }
      any |= accepted && coding.value().equals("*");
    }
    return any;
  }

  /** A 304 has no type to go by, and has to repeat the tag of the copy that the client holds. */
  private static Response notModified(Request request, Response response) {
    String weak = "W/" + response.header("ETag").orElse("");
    boolean holdsZipped = request.headers().tokens("If-None-Match").contains(weak);
    return holdsZipped ? Vary.on(weaken(response), "Accept-Encoding") : response;
  }

  /** A strong tag promises the same bytes, and would let a range of the plain ones be added. */
  private static Response weaken(Response response) {
    return response
        .header("ETag")
        .filter(tag -> !tag.startsWith("W/"))
        .map(tag -> response.withHeader("ETag", "W/" + tag))
        .orElse(response);
  }
}
