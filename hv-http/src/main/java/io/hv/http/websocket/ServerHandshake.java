package io.hv.http.websocket;

import static io.hv.http.websocket.Handshake.ACCEPT;
import static io.hv.http.websocket.Handshake.KEY;
import static io.hv.http.websocket.Handshake.PROTOCOL;
import static io.hv.http.websocket.Handshake.THIS_VERSION;
import static io.hv.http.websocket.Handshake.VERSION;

import io.hv.http.Headers;
import io.hv.http.HttpException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.WebSocket;
import io.hv.http.codec.Syntax;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges a client's request by RFC 6455, 4.2. */
public final class ServerHandshake {
  private static final Pattern SIXTEEN_BYTES = Pattern.compile("[A-Za-z0-9+/]{22}==");

  private ServerHandshake() {}

  public static Response answer(Request request, Settings options, WebSocket.Listener listener) {
    Objects.requireNonNull(listener, "listener");
    Headers headers = request.headers();
    if (!request.method().equals("GET")
        || !headers.hasToken("Upgrade", "websocket")
        || !headers.hasToken("Connection", "Upgrade")) {
      return upgradeRequired("a GET with Upgrade: websocket and Connection: Upgrade");
    }
    if (!headers.all(VERSION).equals(List.of(THIS_VERSION))) {
      return upgradeRequired(VERSION + ": " + THIS_VERSION);
    }
    try {
      String proof = Handshake.proofOf(key(headers));
      checkOrigin(request, options);
      String subprotocol = choose(options.subprotocols(), headers.tokens(PROTOCOL));
      Session.Terms terms = new Session.Terms(false, options, subprotocol);
      Response accepted =
          Response.upgrade("websocket", new Receiver(terms, listener)).plusHeader(ACCEPT, proof);
      return subprotocol == null ? accepted : accepted.plusHeader(PROTOCOL, subprotocol);
    } catch (HttpException refusal) {
      return refusal.toResponse();
    }
  }

  private static Response upgradeRequired(String need) {
    return new HttpException(426, "this is a WebSocket, which needs " + need)
        .toResponse()
        .plusHeader("Connection", "Upgrade")
        .plusHeader("Upgrade", "websocket")
        .plusHeader(VERSION, THIS_VERSION);
  }

  private static String key(Headers headers) {
    String key = String.join(", ", headers.all(KEY));
    if (!SIXTEEN_BYTES.matcher(key).matches()) {
      throw new HttpException(400, KEY + " " + Syntax.quote(key) + " is not 16 bytes in Base64");
    }
    return key;
  }

  /** Browsers send cookies with any page's handshake. Other clients send no origin. */
  private static void checkOrigin(Request request, Settings options) {
    for (String origin : request.headers().all("Origin")) {
      if (!Origins.isOwn(request, origin) && !options.origins().test(Origins.normalize(origin))) {
        throw new HttpException(
            403,
            "a page from %s may not open a WebSocket to %s: the server must allow that origin"
                .formatted(Syntax.quote(origin), Syntax.quote(request.authority().orElse(""))));
      }
    }
  }

  private static @Nullable String choose(List<String> spoken, List<String> offered) {
    for (String name : spoken) {
      if (offered.contains(name)) {
        return name;
      }
    }
    if (spoken.isEmpty() || offered.isEmpty()) {
      return null;
    }
    throw new HttpException(
        400,
        "the subprotocol %s is not spoken here: offer one of %s"
            .formatted(Syntax.quote(String.join(", ", offered)), spoken));
  }
}
