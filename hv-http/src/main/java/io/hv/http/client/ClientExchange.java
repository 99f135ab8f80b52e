package io.hv.http.client;

import io.hv.http.Body;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.HttpException;
import io.hv.http.Response;
import io.hv.http.body.BytesBody;
import io.hv.http.body.FileBody;
import io.hv.http.body.IncomingBody;
import io.hv.http.body.OutgoingBody;
import io.hv.http.codec.BodyDecoder;
import io.hv.http.codec.Encoder;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Head;
import java.io.EOFException;
import java.net.ProtocolException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response on one connection, on its loop. The request's body is sent
 * alongside, since a server may answer before it has all of it.
 *
 * <pre>
 *   SILENT --a byte--> IN_HEAD --> IN_BODY --> RECEIVED --request sent--> ENDED
 * </pre>
 */
final class ClientExchange implements OutgoingBody.Owner {
  private enum State {
    SILENT,
    IN_HEAD,
    IN_BODY,
    RECEIVED,
    ENDED
  }

  final Call call;
  private final ClientConnection connection;
  private final boolean reused;
  private State state = State.SILENT;
  private @Nullable OutgoingBody outgoing;
  private @Nullable IncomingBody incoming;
  private boolean sending = true;
  private boolean keepAlive;
  private boolean refused;

  ClientExchange(ClientConnection connection, Call call, boolean reused) {
    this.connection = connection;
    this.call = call;
    this.reused = reused;
  }

  void start() {
    Body body = call.request.body();
    long length = body.length().orElse(Head.CHUNKED);
    if (body instanceof BytesBody bytes && bytes.isSmall()) {
      writeHead(length).bytes(bytes.array());
      onBodySent(null);
    } else if (body instanceof FileBody file && !file.isTaken()) {
      writeHead(length).flush();
      file.sendTo(connection.tcp())
          .whenComplete(
              (_, failure) -> {
                // A failure closes the connection, and is heard of from there.
                if (failure == null) {
                  onBodySent(null);
                }
              });
    } else {
      sendStream(body, length);
    }
  }

  private void sendStream(Body body, long length) {
    OutgoingBody stream = new OutgoingBody(connection.tcp(), this, length);
    outgoing = stream;
    try {
      body.subscribe(stream);
    } catch (RuntimeException e) {
      stream.onError(e);
    }
    Throwable failure = stream.earlyFailure();
    if (failure != null) {
      call.fail(failure);
    } else if (state != State.ENDED) {
      writeHead(length);
      stream.start();
    }
  }

  private Encoder writeHead(long length) {
    String method = call.request.method();
    Fields fields = (Fields) call.request.headers();
    keepAlive = !fields.asksToClose();
    Encoder out = encoder();
    out.requestLine(method, Origin.resource(call.request.target()));
    if (!fields.contains("Host")) {
      out.fields(connection.pool.hostField);
    }
    out.fields(fields);
    // RFC 9110, 8.6: a length of zero is stated only where the method expects a body.
    if (length != 0 || method.equals("POST") || method.equals("PUT") || method.equals("PATCH")) {
      out.framing(length);
    }
    out.endLine();
    return out;
  }

  @Override
  public Encoder encoder() {
    return connection.encoder();
  }

  void onWritable() {
    if (outgoing != null) {
      outgoing.run();
    }
  }

  @Override
  public void onBodySent(@Nullable Throwable failure) {
    if (state == State.ENDED) {
      return;
    }
    if (failure != null) {
      fail(failure);
      return;
    }
    encoder().flush();
    outgoing = null;
    sending = false;
    call.reach(Stage.HEAD);
    if (state == State.RECEIVED) {
      finish();
    }
  }

  /** Takes what it can of the input, and returns the index of the first byte left over. */
  int read(byte[] bytes, int from, int to) {
    int at = from;
    try {
      for (int before = -1; at < to && at > before && wantsInput(); ) {
        before = at;
        at = incoming == null ? readHead(bytes, at, to) : readBody(incoming, bytes, at, to);
      }
    } catch (HttpException malformed) {
      fail(new ProtocolException(malformed.getMessage()));
    }
    if (state == State.RECEIVED && at < to) {
      abandon();
    } else if (state != State.ENDED) {
      connection.setReading(state != State.IN_BODY || wantsInput());
    }
    return at;
  }

  private boolean wantsInput() {
    return switch (state) {
      case SILENT, IN_HEAD -> true;
      case IN_BODY -> incoming != null && incoming.wantsInput();
      case RECEIVED, ENDED -> false;
    };
  }

  private int readHead(byte[] bytes, int from, int to) {
    state = State.IN_HEAD;
    Head head = connection.parser.parse(bytes, from, to);
    if (head == null) {
      return from;
    }
    int start = from + head.sizeBytes();
    if (head.status() == 101) {
      switchProtocols(head);
    }
    if (head.status() < 200) {
      return start;
    }
    call.reach(Stage.BODY);
    keepAlive &= head.keepsAlive();
    refused = head.status() >= 300;
    long length = call.request.method().equals("HEAD") ? 0 : head.bodyLength();
    if (length >= 0 && length <= to - start) {
      // With the body here already, the connection need not wait for anybody to read it.
      int end = start + (int) length;
      Body body = new BytesBody(Arrays.copyOfRange(bytes, start, end));
      onReceived(end == to);
      call.listener.onResponse(Response.of(head.status(), head.fields(), body));
      return end;
    }
    state = State.IN_BODY;
    Agent agent = connection.pool.agent;
    BodyDecoder decoder = new BodyDecoder(length, agent.policy.maxHeadBytes());
    incoming = new IncomingBody(agent.loop, decoder, this::onInterest);
    call.listener.onResponse(Response.of(head.status(), head.fields(), incoming.toBody(length)));
    return start;
  }

  private void switchProtocols(Head head) {
    if (sending || !call.listener.takesUpgrade(head.fields())) {
      fail(new ProtocolException("the server switched to a protocol that is not spoken here"));
    } else {
      state = State.ENDED;
      call.finish();
      call.listener.onUpgrade(head.fields(), connection.detach());
    }
  }

  private int readBody(IncomingBody body, byte[] bytes, int from, int to) {
    call.noteProgress();
    int next = body.read(bytes, from, to);
    if (body.isComplete() && state == State.IN_BODY) {
      onReceived(next == to);
    }
    return next;
  }

  /** The response body's subscriber has come, asked for more, or left. */
  private void onInterest() {
    if (state != State.IN_BODY || incoming == null || incoming.isComplete()) {
      return;
    }
    if (incoming.isFlowing()) {
      call.noteProgress();
      connection.setReading(incoming.wantsInput());
    } else {
      call.finish();
      abandon();
    }
  }

  private void onReceived(boolean nothingFollows) {
    state = State.RECEIVED;
    keepAlive &= nothingFollows;
    call.finish();
    if (!sending) {
      finish();
    } else if (refused || !keepAlive) {
      // RFC 9112, 9.5: the server does not want the rest of the body.
      abandon();
    }
  }

  private void finish() {
    state = State.ENDED;
    if (keepAlive) {
      connection.release();
    } else {
      connection.close();
    }
  }

  void onEndOfInput() {
    if (state != State.IN_BODY || incoming == null) {
      onLost(new EOFException("the server closed the connection"));
      return;
    }
    try {
      incoming.endOfInput();
      if (state == State.IN_BODY) {
        onReceived(false);
      }
    } catch (HttpException cutShort) {
      fail(new EOFException(cutShort.getMessage()));
    }
  }

  void onLost(Throwable cause) {
    if (reused && state == State.SILENT && call.mayRetry()) {
      // Those that have been idle for longer are no more likely to be alive.
      connection.pool.closeIdle();
      abandon();
      call.retry();
    } else {
      fail(cause);
    }
  }

  /** Returns whether a silence is this side's doing: a slow reader, or a body still to be sent. */
  boolean isHeldUpHere() {
    return incoming == null ? sending : incoming.isFlowing() && (sending || !incoming.wantsInput());
  }

  /** Ends the exchange even if its call is over, as it is when only the upload is left. */
  void fail(Throwable cause) {
    call.fail(cause);
    abandon();
  }

  /** Tells the reader of the body, if the response has got that far. */
  void failBody(Throwable cause) {
    if (incoming != null) {
      incoming.fail(cause);
    }
  }

  /** Stops in the middle, which costs the connection. */
  void abandon() {
    if (state != State.ENDED) {
      state = State.ENDED;
      connection.abort();
      if (outgoing != null) {
        outgoing.cancel();
      }
    }
  }
}
