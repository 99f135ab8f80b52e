package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.body.BytesBody;
import io.hv.http.codec.Charsets;
import io.hv.http.codec.Parameters;
import io.hv.http.codec.Syntax;
import io.hv.http.codec.Target;
import io.hv.http.codec.UrlEncoded;
import io.hv.http.multipart.PartParser;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request's query, cookies and form, each parsed when it is first asked for. Safe on any thread,
 * even one that got it through a data race: all that the constructor sets is final.
 */
final class ParsedFields {
  private static final String URL_ENCODED = "application/x-www-form-urlencoded";

  private final String target;
  private final Headers headers;
  private final Body body;
  private @Nullable Map<String, List<String>> query;
  private @Nullable Map<String, List<String>> form;
  private @Nullable Map<String, String> cookies;
  private @Nullable List<Part> parts;

  ParsedFields(String target, Headers headers, Body body) {
    this.target = target;
    this.headers = headers;
    this.body = body;
  }

  synchronized Map<String, List<String>> query() {
    if (query == null) {
      query = UrlEncoded.all(target, Target.pathEnd(target) + 1, UTF_8);
    }
    return query;
  }

  synchronized boolean hasListedQuery() {
    return query != null;
  }

  /** Returns the first value of a cookie. */
  synchronized @Nullable String cookie(String name) {
    if (cookies == null) {
      cookies = parseCookies();
    }
    return cookies.get(name);
  }

  synchronized Map<String, List<String>> form() {
    if (form == null) {
      form = parseForm();
    }
    return form;
  }

  synchronized List<Part> parts() {
    if (parts == null) {
      parts = Multipart.parser(headers).parseAll(body);
    }
    return parts;
  }

  private Map<String, String> parseCookies() {
    Map<String, String> found = new HashMap<>();
    for (String header : headers.all("Cookie")) {
      for (String pair : header.split(";", -1)) {
        int equals = pair.indexOf('=');
        if (equals >= 0) {
          String value = pair.substring(equals + 1).trim();
          boolean quoted = value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"");
          found.putIfAbsent(
              pair.substring(0, equals).trim(),
              quoted ? value.substring(1, value.length() - 1) : value);
        }
      }
    }
    return found;
  }

  private Map<String, List<String>> parseForm() {
    String type = Parameters.parse(headers.get("Content-Type").orElse(URL_ENCODED)).value();
    return switch (type) {
      case URL_ENCODED -> UrlEncoded.all(text(headers, body), 0, Charsets.of(headers));
      case PartParser.TYPE -> fieldsAmong(parts());
      default ->
          throw new HttpException(
              415, "the body is " + Syntax.quote(type) + ": send " + URL_ENCODED);
    };
  }

  private static Map<String, List<String>> fieldsAmong(List<Part> parts) {
    var texts =
        Collectors.mapping(
            (Part part) -> text(part.headers(), part.body()), Collectors.toUnmodifiableList());
    Map<String, List<String>> fields =
        parts.stream()
            .filter(part -> part.filename().isEmpty())
            .collect(Collectors.groupingBy(Part::name, LinkedHashMap::new, texts));
    return Collections.unmodifiableMap(fields);
  }

  private static String text(Headers headers, Body body) {
    return Charsets.decode(headers, BytesBody.arrayOf(body));
  }
}
