package io.hv.http.server;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.body.BytesBody;
import io.hv.http.body.FileBody;
import io.hv.http.body.IncomingBody;
import io.hv.http.body.OutgoingBody;
import io.hv.http.codec.BodyDecoder;
import io.hv.http.codec.Encoder;
import io.hv.http.codec.Head;
import io.hv.http.routing.Deferred;
import io.hv.http.server.Deadline.Wait;
import io.hv.net.ConnectionHandler;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response, on the loop. The request's body is read alongside, whenever its
 * subscriber wants more.
 *
 * <pre>
 *   HANDLING --reply--> SENDING --body handed over--> SENT --request read--> FINISHED
 * </pre>
 */
final class ServerExchange extends ExchangeView implements OutgoingBody.Owner {
  private enum State {
    HANDLING,
    SENDING,
    SENT,
    FINISHED
  }

  /** Up to here, skipping a body that nobody wants is cheaper than a new connection. */
  private static final int MAX_SKIPPED_BYTES = 64 * 1024;

  private State state = State.HANDLING;
  private @Nullable IncomingBody incoming;
  private @Nullable OutgoingBody outgoing;

  /** The body that is being sent from memory, unless another exchange began on it first. */
  private @Nullable BytesBody charged;

  private boolean keepAlive;
  private boolean owesContinue;
  private boolean endless;
  private boolean peerClosed;
  private boolean stopping;

  ServerExchange(ServerConnection connection, Head head) {
    super(connection, head);
    keepAlive = head.keepsAlive();
  }

  void start() {
    connection.worker.traffic.countRequest();
    Body body = head.bodyLength() == 0 ? BytesBody.EMPTY : openBody();
    Request request =
        connection.worker.requests.make(head.method(), head.target(), head.fields(), body, this);
    Reply reply = Deferred.attempt(connection.worker.handler, request);
    if (reply instanceof Response response) {
      respond(response);
    } else {
      Deferred.await(reply, this::respondLater, failure -> respondLater(responseFor(failure)));
    }
  }

  private Body openBody() {
    owesContinue = head.expectsContinue();
    int maxTrailerBytes = connection.worker.limits.maxHeadBytes();
    BodyDecoder decoder = new BodyDecoder(head.bodyLength(), maxTrailerBytes);
    incoming = new IncomingBody(loop(), decoder, this::onInterest);
    return incoming.toBody(head.bodyLength());
  }

  /** The request body's subscriber has come, asked for more, or left. */
  private void onInterest() {
    if (owesContinue && state == State.HANDLING && incoming != null && incoming.isFlowing()) {
      owesContinue = false;
      ResponseWriter.writeContinue(connection);
    }
    finishIfDone();
    connection.settle();
  }

  boolean wantsInput() {
    return incoming != null && incoming.wantsInput();
  }

  int readBody(byte[] bytes, int from, int to) {
    int next = incoming == null ? from : incoming.read(bytes, from, to);
    if (next > from) {
      connection.noteProgress();
    }
    finishIfDone();
    return next;
  }

  long heldBytes() {
    return head.sizeBytes()
        + (incoming == null ? 0L : incoming.collectedBytes())
        + (outgoing == null ? 0 : outgoing.heldBytes())
        + (charged == null ? 0 : charged.array().length);
  }

  Wait waitingFor() {
    if (wantsInput() || state == State.SENT) {
      return Wait.BODY;
    }
    return state == State.HANDLING ? Wait.REPLY : Wait.NOTHING;
  }

  private Response responseFor(Throwable failure) {
    if (failure instanceof HttpException refusal) {
      return refusal.toResponse();
    }
    connection.worker.report(failure);
    return Response.of(500);
  }

  private void respondLater(Response response) {
    try {
      respond(response);
      connection.settle();
    } catch (Throwable e) {
      // The future that called this would swallow it.
      connection.worker.report(e);
      connection.close();
    }
  }

  private void respond(Response response) {
    Body body = response.body();
    long length = ResponseWriter.length(head, response);
    if (state != State.HANDLING) {
      body.discard();
    } else if (response.status() == 101) {
      upgrade(response, response.upgradeHandler().orElseThrow());
    } else if (!ResponseWriter.sendsBody(head, response)) {
      body.discard();
      writeHead(response, length);
      onSent();
    } else if (body instanceof BytesBody bytes && bytes.isSmall()) {
      writeHead(response, length);
      encoder().bytes(bytes.array());
      onSent();
    } else if (body instanceof FileBody file && file.isSmall() && !file.isTaken()) {
      respond(withFileRead(response, file));
    } else if (body instanceof FileBody file && !file.isTaken()) {
      sendFile(response, file, length);
    } else {
      sendStream(response, length);
    }
  }

  private void writeHead(Response response, long length) {
    state = State.SENDING;
    boolean wish = keepAlive && connection.mayContinue() && willReadRequest(response);
    keepAlive = ResponseWriter.writeHead(connection, head, response, length, wish);
  }

  /**
   * Returns whether the end of the request will be reached, without which no other can follow.
   * Whoever refuses a request is about to stop reading it.
   */
  private boolean willReadRequest(Response response) {
    return incoming == null
        || incoming.isComplete()
        || (incoming.isFlowing() && response.status() < 400)
        || (!owesContinue && incoming.remainingBytes() <= MAX_SKIPPED_BYTES);
  }

  private void upgrade(Response response, ConnectionHandler handler) {
    String protocol = response.header("Upgrade").orElse("");
    if (head.isHttp10() || !head.fields().hasToken("Upgrade", protocol)) {
      Response refusal = new HttpException(426, "this needs Upgrade: " + protocol).toResponse();
      respond(refusal.withHeader("Connection", "Upgrade").withHeader("Upgrade", protocol));
    } else if (incoming != null && !incoming.isComplete()) {
      respond(new HttpException(400, "send the upgrade request without a body").toResponse());
    } else {
      writeHead(response, 0);
      connection.upgrade(handler);
      finish();
    }
  }

  private Response withFileRead(Response response, FileBody file) {
    try {
      return response.withBody(file.readAll());
    } catch (IOException e) {
      return responseFor(e);
    }
  }

  private void sendFile(Response response, FileBody file, long length) {
    writeHead(response, length);
    encoder().flush();
    // Waiting for the end keeps a pipeline from holding many files open. A failure has closed the
    // connection already, and is nearly always a client that has left.
    file.sendTo(connection.tcp)
        .whenCompleteAsync(
            (_, failure) -> {
              if (failure == null) {
                onBodySent(null);
              } else {
                connection.close();
              }
            },
            loop());
  }

  private void sendStream(Response response, long length) {
    OutgoingBody stream = new OutgoingBody(connection.tcp, this, length);
    // This comes before the head: a stream that reads the request may have to send a 100 first.
    try {
      response.body().subscribe(stream);
    } catch (RuntimeException e) {
      stream.onError(e);
    }
    Throwable failure = stream.earlyFailure();
    if (failure != null || state != State.HANDLING) {
      stream.cancel();
      if (failure != null) {
        respond(responseFor(failure));
      }
      return;
    }
    outgoing = stream;
    if (response.body() instanceof BytesBody bytes && connection.worker.bodiesOut.add(bytes)) {
      charged = bytes;
    }
    endless = response.body().isEndless();
    writeHead(response, length);
    stream.start();
    announce();
  }

  void onWritable() {
    if (outgoing != null) {
      outgoing.run();
    }
  }

  @Override
  public Encoder encoder() {
    return connection.encoder();
  }

  @Override
  public void onBodySent(@Nullable Throwable failure) {
    if (state != State.SENDING) {
      return;
    }
    if (failure == null) {
      onSent();
    } else {
      if (!(failure instanceof HttpException)) {
        connection.worker.report(failure);
      }
      cutResponse();
      connection.close();
    }
    connection.settle();
  }

  /** Where a close would pass for the end of the body, a reset has to say that it is not. */
  private void cutResponse() {
    if (state == State.SENDING && outgoing != null && outgoing.endsAtClose()) {
      connection.tcp.abort();
    }
  }

  private void onSent() {
    state = State.SENT;
    dropOutgoing();
    finishIfDone();
  }

  private void dropOutgoing() {
    outgoing = null;
    if (charged != null) {
      connection.worker.bodiesOut.remove(charged);
      charged = null;
    }
  }

  private void finishIfDone() {
    if (state != State.SENT) {
      return;
    }
    // A subscriber that is being given the last bytes is still flowing, and has yet to complete.
    if (keepAlive && (incoming == null || (incoming.isComplete() && !incoming.isFlowing()))) {
      connection.next();
      finish();
    } else if (incoming != null && keepAlive && maySkipRest(incoming)) {
      incoming.drain();
    } else if (incoming == null || !incoming.isFlowing()) {
      finish();
      connection.close();
    }
  }

  /**
   * The head has said that the connection stays open, so a close could cost the client its next
   * request. That is worth as much input as any request may bring.
   */
  private boolean maySkipRest(IncomingBody body) {
    return body.isFlowing()
        || body.leastUnwantedBytes() <= Math.max(MAX_SKIPPED_BYTES, maxBodyBytes());
  }

  private void finish() {
    state = State.FINISHED;
    announce();
  }

  /** Fails the body first, which lets the filters see the refusal if it is being collected. */
  void refuse(HttpException why) {
    keepAlive = false;
    peerClosed = true;
    if (incoming != null) {
      incoming.fail(why);
    }
    respond(why.toResponse());
    cutResponse();
  }

  void onEndOfInput() {
    peerClosed = true;
    try {
      if (incoming != null) {
        incoming.endOfInput();
      }
    } catch (HttpException cutShort) {
      connection.refuse(cutShort);
    }
    announce();
  }

  void onShutdown() {
    stopping = true;
    announce();
  }

  void onClosed() {
    boolean finished = state == State.FINISHED;
    state = State.FINISHED;
    peerClosed |= !finished;
    OutgoingBody stream = outgoing;
    dropOutgoing();
    announce();
    if (incoming != null && !incoming.isComplete()) {
      incoming.fail(new HttpException(400, "the connection closed before the body was read"));
    }
    if (stream != null) {
      stream.cancel();
    }
  }

  /** Tells the handler and an endless body of what has happened. */
  @Override
  void announce() {
    Notices asked = notices;
    if (asked != null) {
      asked.update(peerClosed, stopping, state == State.FINISHED);
    }
    if (endless && outgoing != null && (peerClosed || stopping)) {
      outgoing.finish();
    }
  }
}
