package io.hv.http.client;

import io.hv.http.Exchange;
import io.hv.http.Headers;
import io.hv.http.Request;
import java.net.InetSocketAddress;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a proxy does to headers: RFC 9110, 7.6.1 for those it drops, RFC 7239 for Forwarded. */
final class Hops {
  static final String WEBSOCKET = "websocket";

  private Hops() {}

  /** No other upgrade passes: a tunnel for h2c would carry requests that no filter has seen. */
  static boolean opensWebSocket(Request request) {
    return request.method().equals("GET")
        && request.headers().hasToken("Upgrade", WEBSOCKET)
        && request.headers().hasToken("Connection", "Upgrade");
  }

  static Headers upgrading(Headers headers) {
    return headers.plus("Connection", "Upgrade").plus("Upgrade", WEBSOCKET);
  }

  static Headers towardsUpstream(Request request, Upstreams.Rules rules, boolean webSocket) {
    String host = request.authority().orElse("");
    Headers headers =
        endToEnd(
            request.headers(),
            name ->
                switch (name) {
                  // The proxy itself says 100 Continue, once an upstream is ready for the body.
                  case "host", "content-length", "expect" -> true;
                  default -> !rules.trustForwarded() && namesTheClient(name);
                });
    if (rules.keepHost() && !host.isEmpty()) {
      headers = headers.plus("Host", host);
    }
    headers = describeClient(headers, request.exchange().orElse(null), host);
    return webSocket ? upgrading(headers) : headers;
  }

  /** The length is the body's own affair, unless the body is left out, as for HEAD. */
  static Headers towardsClient(Headers headers, boolean keepLength) {
    return endToEnd(headers, name -> !keepLength && name.equals("content-length"));
  }

  /** Drops the headers of one hop, and those whose lower-case name passes the test. */
  private static Headers endToEnd(Headers headers, Predicate<String> alsoDropped) {
    Set<String> listed = new HashSet<>();
    headers.tokens("Connection").forEach(token -> listed.add(token.toLowerCase(Locale.ROOT)));
    return headers.without(
        given -> {
          String name = given.toLowerCase(Locale.ROOT);
          return isHopByHop(name) || listed.contains(name) || alsoDropped.test(name);
        });
  }

  private static boolean isHopByHop(String name) {
    return switch (name) {
      case "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade" -> true;
      case "proxy-authenticate", "proxy-authorization", "proxy-connection" -> true;
      default -> false;
    };
  }

  /** Servers in the CGI tradition read an underscore in a name as a hyphen. */
  private static boolean namesTheClient(String given) {
    String name = given.replace('_', '-');
    return name.equals("forwarded") || name.startsWith("x-forwarded-") || name.equals("x-real-ip");
  }

  /** Many frameworks read only the older X-Forwarded pair, and only its first line. */
  private static Headers describeClient(Headers headers, @Nullable Exchange exchange, String host) {
    String address = "unknown";
    if (exchange != null && exchange.remoteAddress() instanceof InetSocketAddress peer) {
      address = peer.getAddress().getHostAddress();
      int zone = address.indexOf('%');
      address = zone < 0 ? address : address.substring(0, zone);
    }
    String proto = exchange != null && exchange.isSecure() ? "https" : "http";
    String node = address.indexOf(':') < 0 ? address : "\"[" + address + "]\"";
    String quoted = host.replace("\\", "\\\\").replace("\"", "\\\"");
    String entry =
        "for=" + node + ";proto=" + proto + (host.isEmpty() ? "" : ";host=\"" + quoted + "\"");
    Headers told = append(append(headers, "Forwarded", entry), "X-Forwarded-For", address);
    return headers.contains("X-Forwarded-Proto") ? told : told.plus("X-Forwarded-Proto", proto);
  }

  private static Headers append(Headers headers, String name, String item) {
    return headers.contains(name)
        ? headers.with(name, String.join(", ", headers.all(name)) + ", " + item)
        : headers.plus(name, item);
  }
}
