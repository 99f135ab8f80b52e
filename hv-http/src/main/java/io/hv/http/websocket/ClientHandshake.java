package io.hv.http.websocket;

import static io.hv.http.websocket.Handshake.ACCEPT;
import static io.hv.http.websocket.Handshake.KEY;
import static io.hv.http.websocket.Handshake.PROTOCOL;
import static io.hv.http.websocket.Handshake.THIS_VERSION;
import static io.hv.http.websocket.Handshake.VERSION;

import io.hv.http.Headers;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.HttpException;
import io.hv.http.Response;
import io.hv.http.WebSocket;
import io.hv.http.client.Origin;
import io.hv.http.client.Policy;
import io.hv.http.codec.Encoder;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Head;
import io.hv.http.codec.HeadParser;
import io.hv.http.codec.Syntax;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import io.hv.timer.Timer;
import java.io.EOFException;
import java.net.ProtocolException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Opens a WebSocket on a new connection, by RFC 6455, 4.1, and from then on passes the connection's
 * events to a {@link Receiver}. It belongs to the loop.
 */
public final class ClientHandshake implements ConnectionHandler {
  private final Dial dial;
  private final Predicate<WebSocket> claim;
  private final Consumer<HttpClientException> onFailure;
  private String key = "";
  private @Nullable Timer deadline;
  private @Nullable Head answer;

  /** Present until the handshake has ended, one way or the other. */
  private @Nullable HeadParser parser = HeadParser.forResponses(Policy.MAX_HEAD_BYTES);

  private @Nullable Receiver receiver;

  /**
   * Makes the handler of one connection.
   *
   * @param claim gets the socket after the listener's {@code onOpen}, and says if it is wanted
   * @param onFailure hears if there will be no socket, unless the client is shutting down
   */
  public ClientHandshake(
      Dial dial, Predicate<WebSocket> claim, Consumer<HttpClientException> onFailure) {
    this.dial = dial;
    this.claim = claim;
    this.onFailure = onFailure;
  }

  @Override
  public void onOpen(TcpConnection connection) {
    byte[] nonce = new byte[16];
    connection.loop().random().nextBytes(nonce);
    key = Base64.getEncoder().encodeToString(nonce);
    Encoder out = new Encoder().to(connection::send);
    out.requestLine("GET", Origin.resource(dial.target()));
    out.fields((Fields) headers());
    out.endLine();
    out.flush();
    deadline =
        connection
            .loop()
            .runAfter(
                dial.timeout(),
                () -> fail(connection, Policy.timedOut("no answer came within", dial.timeout())));
  }

  private Headers headers() {
    Headers headers = dial.headers().get();
    if (!headers.contains("Host")) {
      headers = headers.plus("Host", dial.origin().authority());
    }
    List<String> offered = dial.options().subprotocols();
    if (!offered.isEmpty()) {
      headers = headers.with(PROTOCOL, String.join(", ", offered));
    }
    return Policy.withUserAgent(headers)
        .with("Connection", "Upgrade")
        .with("Upgrade", "websocket")
        .with(KEY, key)
        .with(VERSION, THIS_VERSION);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    if (parser != null) {
      try {
        in.parse(this::readAnswer);
        if (answer != null) {
          open(connection, judge(answer));
        }
      } catch (HttpException | ProtocolException refusal) {
        fail(connection, new ProtocolException(refusal.getMessage()));
      }
    }
    if (receiver != null) {
      receiver.onMessage(connection, in);
    }
  }

  /** Reads heads until one is more than an interim response. */
  private int readAnswer(byte[] bytes, int from, int to) {
    int at = from;
    for (Head head;
        answer == null && (head = Objects.requireNonNull(parser).parse(bytes, at, to)) != null;
        at += head.sizeBytes()) {
      answer = head.status() == 101 || head.status() >= 200 ? head : null;
    }
    return at;
  }

  private Session.Terms judge(Head head) throws ProtocolException {
    Headers headers = head.fields();
    if (head.status() != 101) {
      throw new ProtocolException("the server answered " + Response.of(head.status()));
    }
    if (!headers.hasToken("Upgrade", "websocket") || !headers.hasToken("Connection", "Upgrade")) {
      throw new ProtocolException("the 101 lacks Upgrade: websocket or Connection: Upgrade");
    }
    if (!headers.all(ACCEPT).equals(List.of(Handshake.proofOf(key)))) {
      throw new ProtocolException(ACCEPT + " does not fit the key that was sent");
    }
    if (!headers.tokens("Sec-WebSocket-Extensions").isEmpty()) {
      throw new ProtocolException("the server chose an extension, but none was offered");
    }
    String chosen = String.join(", ", headers.tokens(PROTOCOL));
    if (!chosen.isEmpty() && !dial.options().subprotocols().contains(chosen)) {
      throw new ProtocolException("the subprotocol " + Syntax.quote(chosen) + " was not offered");
    }
    return new Session.Terms(true, dial.options(), chosen.isEmpty() ? null : chosen);
  }

  private void open(TcpConnection connection, Session.Terms terms) {
    end();
    receiver = new Receiver(terms, dial.listener());
    receiver.onOpen(connection);
    if (!claim.test(receiver.socket())) {
      receiver.socket().close(WebSocket.GOING_AWAY, "");
    }
  }

  private void fail(TcpConnection connection, Throwable cause) {
    if (parser != null) {
      end();
      connection.abort();
      onFailure.accept(dial.describe(Stage.HEAD, cause));
    }
  }

  private void end() {
    parser = null;
    answer = null;
    if (deadline != null) {
      deadline.cancel();
      deadline = null;
    }
  }

  @Override
  public void onWritable(TcpConnection connection) {
    if (receiver != null) {
      receiver.onWritable(connection);
    }
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    if (receiver != null) {
      receiver.onEndOfInput(connection);
    } else {
      connection.close();
    }
  }

  @Override
  public void onShutdown(TcpConnection connection) {
    if (receiver != null) {
      receiver.onShutdown(connection);
    } else {
      end();
      connection.abort();
    }
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    if (receiver != null) {
      receiver.onClose(connection, cause);
    } else {
      fail(
          connection, cause == null ? new EOFException("the server closed the connection") : cause);
    }
  }
}
