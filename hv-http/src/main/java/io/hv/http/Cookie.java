package io.hv.http;

import io.hv.http.codec.Syntax;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A cookie for {@link Response#withCookie}, by RFC 6265. Immutable. It starts as {@code Path=/;
 * HttpOnly; SameSite=Lax}, and lasts until the browser closes.
 */
public final class Cookie {
  /** When a browser sends the cookie with a request that another site began. */
  public enum SameSite {
    /** Never. */
    STRICT,
    /** When the user follows a link. */
    LAX,
    /** Always. Browsers take this only from a {@link #withSecure} cookie. */
    NONE
  }

  private final String pair;

  /** Each attribute as it is written, under its name. */
  private final Map<String, String> attributes;

  private Cookie(String pair, Map<String, String> attributes) {
    this.pair = pair;
    this.attributes = attributes;
  }

  /**
   * Makes a cookie.
   *
   * @throws IllegalArgumentException if the name is not a token, or the value has anything but
   *     visible ASCII, or a quote, comma, semicolon or backslash
   */
  public static Cookie of(String name, String value) {
    String pair = Syntax.requireToken("the cookie name", name) + "=" + check(value, "\",;\\");
    return new Cookie(pair, Map.of()).withPath("/").withHttpOnly(true).withSameSite(SameSite.LAX);
  }

  /** Makes a cookie that deletes the one with this name, if its path and domain match too. */
  public static Cookie expired(String name) {
    return of(name, "").withMaxAge(Duration.ZERO);
  }

  /** Sets the paths that it is sent to. */
  public Cookie withPath(String path) {
    return with("Path", "=" + check(path, ";"), true);
  }

  /** Has it sent to this domain and those below it, and not only to the host that set it. */
  public Cookie withDomain(String domain) {
    return with("Domain", "=" + check(domain, ";"), true);
  }

  /** Sets how long it lasts, in whole seconds. */
  public Cookie withMaxAge(Duration age) {
    return with("Max-Age", "=" + Math.max(0, age.toSeconds()), true);
  }

  /** Sets whether it is sent over HTTPS alone. */
  public Cookie withSecure(boolean secure) {
    return with("Secure", "", secure);
  }

  /** Sets whether it is hidden from scripts. */
  public Cookie withHttpOnly(boolean httpOnly) {
    return with("HttpOnly", "", httpOnly);
  }

  /** Sets whether it goes with requests that other sites begin. */
  public Cookie withSameSite(SameSite policy) {
    String value =
        switch (policy) {
          case STRICT -> "=Strict";
          case LAX -> "=Lax";
          case NONE -> "=None";
        };
    return with("SameSite", value, true);
  }

  /** Returns the value of its {@code Set-Cookie} header. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("; ").add(pair);
    attributes.values().forEach(text::add);
    return text.toString();
  }

  private Cookie with(String name, String rest, boolean present) {
    Map<String, String> changed = new LinkedHashMap<>(attributes);
    changed.compute(name, (_, _) -> present ? name + rest : null);
    return new Cookie(pair, changed);
  }

  private static String check(String text, String forbidden) {
    if (text.chars().anyMatch(c -> c <= ' ' || c >= 0x7f || forbidden.indexOf(c) >= 0)) {
      throw new IllegalArgumentException(
          "%s cannot go in a cookie, which takes visible ASCII except %s: encode it with URLEncoder"
              .formatted(Syntax.quote(text), forbidden));
    }
    return text;
  }
}
