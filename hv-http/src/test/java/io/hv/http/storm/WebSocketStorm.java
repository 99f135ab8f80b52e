package io.hv.http.storm;

import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.http.WebSocket;
import io.hv.http.WebSocketClient;
import io.hv.http.WebSocketOptions;
import io.hv.loop.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** WebSockets between {@link WebSocketClient} and a server, perhaps through a proxy. */
final class WebSocketStorm {
  private final Storm storm;
  private final List<Speech> speeches = new ArrayList<>();
  private WebSocketOptions options = WebSocketOptions.defaults();

  WebSocketStorm(Storm storm) {
    this.storm = storm;
  }

  void start() {
    storm.tuning.timeout(beat -> options = options.withHeartbeat(beat.plusMillis(50)));
    storm.tuning.limit(10, 10_000, bytes -> options = options.withMaxMessageBytes(bytes));
    Router routes = new Router().get("/", this::accept);
    String url = storm.tuning.url("ws", Site.open(storm, routes));
    EventLoop user = storm.loop("user");
    for (int count = storm.dice.between(1, 3); count > 0; count--) {
      storm.after(
          storm.dice.time(Storm.SPAN),
          user,
          storm.dice.oneIn(2)
              ? () -> storm.watch(client(user, () -> {}).connectOnce(url))
              : () -> keepConnected(user, url));
    }
  }

  private Reply accept(Request request) {
    storm.maybeThrow(10);
    Response response =
        WebSocket.accept(request, options, new WebSocketTalker(storm, speeches, () -> {}));
    if (storm.dice.oneIn(2)) {
      return response;
    }
    CompletableFuture<Response> later = new CompletableFuture<>();
    storm.after(storm.stall(), () -> later.complete(response));
    return Reply.later(later);
  }

  private WebSocketClient.Builder client(EventLoop loop, Runnable afterClose) {
    WebSocketClient.Builder builder =
        WebSocketClient.on(loop)
            .options(options)
            .tcp(storm.tuning::tcp)
            .listener(new TalkerForEachSocket(afterClose));
    storm.tuning.timeout(builder::connectTimeout);
    return storm.tuning.secure ? builder.tls(storm.tuning.clientTls()) : builder;
  }

  private void keepConnected(EventLoop loop, String url) {
    Redialling redialling = new Redialling(storm, loop);
    WebSocketClient client =
        client(loop, redialling::onAttemptOver)
            .reconnect(redialling.backoff())
            .onConnectFailure(redialling::onConnectFailure)
            .connect(url);
    redialling.manage(client::shutdown);
  }

  /** A client has one listener for all its sockets, which come one at a time. */
  private final class TalkerForEachSocket implements WebSocket.Listener {
    private final Runnable afterClose;
    private @Nullable WebSocketTalker talker;

    TalkerForEachSocket(Runnable afterClose) {
      this.afterClose = afterClose;
    }

    @Override
    public void onOpen(WebSocket socket) {
      talker = new WebSocketTalker(storm, speeches, afterClose);
      talker.onOpen(socket);
    }

    @Override
    public void onText(WebSocket socket, String text) {
      talker.onText(socket, text);
    }

    @Override
    public void onBinary(WebSocket socket, byte[] bytes) {
      talker.onBinary(socket, bytes);
    }

    @Override
    public void onWritable(WebSocket socket) {
      talker.onWritable(socket);
    }

    @Override
    public void onClose(WebSocket socket, int code, String reason) {
      talker.onClose(socket, code, reason);
    }
  }
}
