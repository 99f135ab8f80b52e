package io.hv.http.client;

import io.hv.http.codec.Percent;
import io.hv.http.codec.Syntax;
import io.hv.http.codec.Target;
import java.net.IDN;
import java.net.Inet6Address;
import java.util.Locale;

/**
 * Where a URL leads. Two spellings of the same place are equal.
 *
 * @param secure whether it is https
 * @param host in lower-case ASCII; an IPv6 address keeps its brackets
 * @param port the scheme's own, if the URL has none
 */
public record Origin(boolean secure, String host, int port) {
  private static final int MAX_PORT = 65_535;

  /**
   * Reads the origin of a request's target.
   *
   * @throws IllegalArgumentException if it has none that can be called
   */
  public static Origin of(String target) {
    String authority = Target.authority(target);
    if (authority.isEmpty()) {
      throw invalid(target, "has no host: start it with http://host or https://host");
    }
    int at = authority.lastIndexOf('@');
    if (at >= 0) {
      throw invalid(
          "...@" + authority.substring(at + 1), "has credentials: send an Authorization header");
    }
    boolean secure = target.charAt("http".length()) != ':';
    int colon = authority.lastIndexOf(':');
    int hostEnd = colon > authority.lastIndexOf(']') ? colon : authority.length();
    int port =
        hostEnd + 1 < authority.length() ? port(target, authority, hostEnd + 1) : usualPort(secure);
    return new Origin(secure, host(target, authority.substring(0, hostEnd)), port);
  }

  private static String host(String target, String given) {
    try {
      if (given.startsWith("[")) {
        var _ = Inet6Address.ofLiteral(given);
        return given.toLowerCase(Locale.ROOT);
      }
      String name = given.indexOf('%') < 0 ? given : IDN.toASCII(Percent.decodePath(given));
      if (isName(name)) {
        return name.toLowerCase(Locale.ROOT);
      }
    } catch (IllegalArgumentException malformed) {
      // The message below serves for this too.
    }
    throw invalid(target, "has a host that is not a name, an IPv4 address or an [IPv6] address");
  }

  private static boolean isName(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!Character.isLetterOrDigit(c) && c != '.' && c != '-' && c != '_') {
        return false;
      }
    }
    return !name.isEmpty();
  }

  private static int port(String target, String authority, int from) {
    int port = 0;
    for (int i = from; i < authority.length() && port <= MAX_PORT; i++) {
      int digit = Character.digit(authority.charAt(i), 10);
      port = digit < 0 ? Integer.MAX_VALUE : port * 10 + digit;
    }
    if (port == 0 || port > MAX_PORT) {
      throw invalid(target, "has a port that is not a number from 1 to " + MAX_PORT);
    }
    return port;
  }

  private static int usualPort(boolean secure) {
    return secure ? 443 : 80;
  }

  private static IllegalArgumentException invalid(String url, String fault) {
    return new IllegalArgumentException("the URL " + Syntax.quote(url) + " " + fault);
  }

  /** Returns the path and query of a target, as a request line has them. */
  public static String resource(String target) {
    String rest = target.substring(Target.pathStart(target));
    return rest.isEmpty() || rest.charAt(0) == '?' ? "/" + rest : rest;
  }

  /** Returns the value for a Host header. */
  public String authority() {
    return port == usualPort(secure) ? host : host + ":" + port;
  }

  String scheme() {
    return secure ? "https" : "http";
  }

  @Override
  public String toString() {
    return scheme() + "://" + authority();
  }
}
