package io.hv.http.content;

import io.hv.http.Headers;
import io.hv.http.HttpException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.codec.HttpDate;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses between all of a file, part of it and none, in the order of RFC 9110, 13.2.2. */
public final class Conditional {
  /** Left to guess, browsers keep an old script for days, and run an upload that looks like one. */
  public static final Headers DEFAULT_HEADERS =
      Headers.of("Cache-Control", "no-cache", "X-Content-Type-Options", "nosniff");

  private Conditional() {}

  /** Takes over {@code content}, and adds {@code common} to any answer but a refusal. */
  public static Response answer(Request request, Content content, String type, Headers common) {
    Headers asked = request.headers();
    if (hasChanged(asked, content)) {
      return without(content, refusal(412, "Precondition Failed: the file has changed"));
    }
    Headers headers = common.plus("ETag", content.etag());
    if (isCached(asked, content)) {
      return without(content, Response.of(304).withHeaders(headers));
    }
    headers = headers.plus("Content-Type", type).plus("Accept-Ranges", "bytes");
    Instant changed = content.lastModified();
    if (changed != null) {
      headers = headers.plus("Last-Modified", HttpDate.format(changed));
    }
    long size = content.size();
    ByteRange range = rangeOf(request, content);
    if (range == null) {
      return Response.of(200, headers, content.slicer().slice(0, size));
    }
    if (range.count() <= 0) {
      Response refusal = refusal(416, "Range Not Satisfiable: the file has " + size + " bytes");
      return without(content, refusal.withHeader("Content-Range", "bytes */" + size));
    }
    return Response.of(
        206,
        headers.plus("Content-Range", "bytes " + range.first() + "-" + range.last() + "/" + size),
        content.slicer().slice(range.first(), range.count()));
  }

  private static boolean hasChanged(Headers asked, Content content) {
    return asked.contains("If-Match")
        ? asked.tokens("If-Match").stream().noneMatch(tag -> matches(tag, content))
        : secondsAfter(asked, "If-Unmodified-Since", content).orElse(0L) > 0;
  }

  private static boolean isCached(Headers asked, Content content) {
    return asked.contains("If-None-Match")
        ? asked.tokens("If-None-Match").stream()
            .anyMatch(tag -> matches(tag.startsWith("W/") ? tag.substring(2) : tag, content))
        : secondsAfter(asked, "If-Modified-Since", content).orElse(1L) <= 0;
  }

  private static boolean matches(String tag, Content content) {
    return tag.equals("*") || tag.equals(content.etag());
  }

  private static @Nullable ByteRange rangeOf(Request request, Content content) {
    Optional<String> range = request.header("Range");
    if (range.isEmpty() || !request.method().equals("GET")) {
      return null;
    }
    boolean same =
        request.header("If-Range").map(content.etag()::equals).orElse(true)
            || secondsAfter(request.headers(), "If-Range", content).orElse(1L) == 0;
    return same ? ByteRange.parse(range.get(), content.size()) : null;
  }

  /** Returns how long after a header's date the file was changed, if both dates are known. */
  private static Optional<Long> secondsAfter(Headers asked, String name, Content content) {
    Instant changed = content.lastModified();
    return changed == null
        ? Optional.empty()
        : asked
            .get(name)
            .flatMap(HttpDate::parse)
            .map(date -> changed.getEpochSecond() - date.getEpochSecond());
  }

  private static Response refusal(int status, String message) {
    return new HttpException(status, message).toResponse();
  }

  private static Response without(Content content, Response response) {
    content.slicer().slice(0, 0).discard();
    return response;
  }
}
