package io.hv.http.websocket;

import io.hv.http.Request;
import io.hv.http.codec.Syntax;
import java.util.Locale;
import java.util.regex.Pattern;

/** Compares origins, which browsers send so that one site's page cannot act as another's. */
public final class Origins {
  private static final Pattern FORM = Pattern.compile("[a-z][a-z0-9+.-]*://[a-z0-9._:\\[\\]-]+");

  private Origins() {}

  /** Returns an origin as browsers write it: in lower case, with no default port and no slash. */
  static String normalize(String origin) {
    String lower = withoutSuffix(origin.strip().toLowerCase(Locale.ROOT), "/");
    if (lower.startsWith("https://")) {
      return withoutSuffix(lower, ":443");
    }
    return lower.startsWith("http://") ? withoutSuffix(lower, ":80") : lower;
  }

  /** Normalizes an origin from a setting, and throws if no browser would send it. */
  public static String require(String origin) {
    String normal = normalize(origin);
    if (!FORM.matcher(normal).matches()) {
      throw new IllegalArgumentException(
          "the origin %s is not like https://example.com:8443, in ASCII with no path or wildcard"
              .formatted(Syntax.quote(origin)));
    }
    return normal;
  }

  /** A plain connection may come from a proxy that ends TLS, so there either scheme is its own. */
  static boolean isOwn(Request request, String origin) {
    String host = request.authority().orElse("");
    String page = normalize(origin);
    return page.equals(normalize("https://" + host))
        || (!request.isSecure() && page.equals(normalize("http://" + host)));
  }

  private static String withoutSuffix(String text, String suffix) {
    return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
  }
}
