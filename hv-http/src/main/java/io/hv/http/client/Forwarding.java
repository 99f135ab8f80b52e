package io.hv.http.client;

import io.hv.http.Body;
import io.hv.http.Headers;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.HttpException;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import io.hv.timer.Timer;
import java.time.Duration;
import java.util.BitSet;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request on its way through a proxy, to one upstream after another. On the loop. */
final class Forwarding implements Call.Listener {
  /** Watching a client costs two futures and a task, which a quick answer need not pay for. */
  private static final Duration WATCH_AFTER = Duration.ofSeconds(1);

  final CompletableFuture<Reply> reply = new CompletableFuture<>();
  private final Upstreams upstreams;
  private final Request request;
  private final boolean webSocket;
  private final BitSet tried = new BitSet();
  private @Nullable Call call;
  private int upstream;

  Forwarding(Upstreams upstreams, Request received) {
    this.upstreams = upstreams;
    webSocket = Hops.opensWebSocket(received);
    request = received.withHeaders(Hops.towardsUpstream(received, upstreams.rules, webSocket));
  }

  void start() {
    Timer watch = upstreams.agent.loop.runAfter(WATCH_AFTER, this::watchClient);
    reply.whenComplete((_, _) -> watch.cancel());
    tryNext();
  }

  /**
   * A client that has only closed its side may still be reading. It is gone when its exchange ends
   * as well, which cancels the notices that are left.
   */
  private void watchClient() {
    request
        .peerClosed()
        .thenRun(
            () -> request.serverStopping().whenComplete((_, ended) -> giveUpIf(ended != null)));
  }

  private void giveUpIf(boolean clientIsGone) {
    if (clientIsGone && call != null && !reply.isDone()) {
      call.fail(new HttpException(499, "the client left before the upstream server answered"));
    }
  }

  private boolean tryNext() {
    int next = upstreams.choose(tried);
    if (next < 0) {
      return false;
    }
    upstream = next;
    tried.set(next);
    call = new Call(upstreams.agent, upstreams.rules.origins().get(next), request, this);
    call.limitStalls();
    call.start();
    return true;
  }

  @Override
  public void onResponse(Response response) {
    upstreams.onAnswer(upstream);
    boolean describesBody = response.status() == 304 || request.method().equals("HEAD");
    Headers headers = Hops.towardsClient(response.headers(), describesBody);
    Body body = response.body();
    if (body.length().isEmpty() && isEventStream(headers)) {
      // The server then ends it when the client leaves or a shutdown begins.
      body = Body.endless(body);
    } else if (request.method().equals("HEAD") && !headers.contains("Content-Length")) {
      // An empty body would claim a length of zero.
      body = Body.stream(body);
    }
    reply.complete(Response.of(response.status(), headers, body));
  }

  private static boolean isEventStream(Headers headers) {
    String type = headers.get("Content-Type").orElse("");
    return type.toLowerCase(Locale.ROOT).startsWith("text/event-stream");
  }

  @Override
  public void onFailure(HttpClientException failure) {
    if (failure.getCause() instanceof HttpException clientsFault) {
      reply.completeExceptionally(clientsFault);
      return;
    }
    upstreams.onFailure(upstream, failure);
    boolean mayGoOn =
        switch (failure.stage()) {
          case QUEUE, CONNECT -> true;
          case SEND, HEAD -> call != null && call.isRepeatable() && !failure.isTimeout();
          case BODY, REDIRECT -> false;
        };
    if (!mayGoOn || !tryNext()) {
      reply.completeExceptionally(forReader(failure));
    }
  }

  @Override
  public HttpException forReader(HttpClientException failure) {
    if (failure.isTimeout()) {
      return new HttpException(504, "Gateway Timeout: the upstream server did not answer in time");
    }
    return failure.stage() == Stage.QUEUE
        ? new HttpException(503, "Service Unavailable: too many requests are waiting")
        : new HttpException(502, "Bad Gateway: no valid response came from the upstream server");
  }

  @Override
  public boolean takesUpgrade(Headers headers) {
    return webSocket && headers.hasToken("Upgrade", Hops.WEBSOCKET);
  }

  @Override
  public void onUpgrade(Headers headers, TcpConnection far) {
    upstreams.onAnswer(upstream);
    // If the client has left or a filter replaces the 101, nobody says so.
    Timer unclaimed = far.runAfter(upstreams.agent.policy.stallTimeout(), far::close);
    ConnectionHandler tunnel =
        new ConnectionHandler() {
          @Override
          public void onOpen(TcpConnection near) {
            unclaimed.cancel();
            near.relayWith(far);
          }

          // From onOpen on, these are the relay's to handle.
          @Override
          public void onMessage(TcpConnection near, Buffer in) {}

          @Override
          public void onEndOfInput(TcpConnection near) {}
        };
    Headers passed = Hops.upgrading(Hops.towardsClient(headers, false));
    reply.complete(Response.upgrade(Hops.WEBSOCKET, tunnel).withHeaders(passed));
  }
}
