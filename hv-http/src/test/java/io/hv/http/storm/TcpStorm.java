package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionBuilder;
import io.hv.net.ConnectionHandler;
import io.hv.net.Framing;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Raw or framed TCP between clients and a server, perhaps through a relay. */
final class TcpStorm {
  private static final List<Framing> FRAMINGS =
      List.of(
          Framing.lines(Content.MAX_LENGTH),
          Framing.delimiter("<>".getBytes(US_ASCII), Content.MAX_LENGTH),
          Framing.lengthPrefix(3),
          Framing.varintPrefix());

  private final Storm storm;
  private final List<Speech> speeches = new ArrayList<>();
  private final @Nullable Framing framing;

  TcpStorm(Storm storm) {
    this.storm = storm;
    framing = storm.dice.oneIn(2) ? storm.dice.pick(FRAMINGS) : null;
  }

  void start() {
    listen(
        "api",
        talking(TcpServer.on(storm.loops("api"))).handlerPerConnection(() -> talker(() -> {})));
    String host = storm.dice.oneIn(2) ? "api" : "relay";
    if (host.equals("relay")) {
      listen(host, TcpServer.on(storm.loops(host)).handlerPerConnection(Relaying::new));
    }
    EventLoop user = storm.loop("user");
    for (int count = storm.dice.between(1, 3); count > 0; count--) {
      storm.after(
          storm.dice.time(Storm.SPAN),
          user,
          storm.dice.oneIn(2) ? () -> connectOnce(user, host) : () -> keepConnected(user, host));
    }
  }

  private void listen(String host, TcpServer.Builder builder) {
    TcpServer server = storm.tuning.server(builder).listen(host, 80);
    storm.manage(host, server::shutdown);
    storm.atEnd(() -> storm.ledger.check(server.connectionCount() == 0, "%s counts some", host));
  }

  private <B extends ConnectionBuilder<B>> B talking(B builder) {
    if (framing != null) {
      builder.framing(framing);
    }
    storm.tuning.timeout(builder::readTimeout);
    storm.tuning.timeout(builder::idleTimeout);
    storm.tuning.limit(1, 100_000, builder::outputLimit);
    return builder;
  }

  private TcpTalker talker(Runnable afterClose) {
    return new TcpTalker(storm, framing != null, speeches, afterClose);
  }

  private void connectOnce(EventLoop loop, String host) {
    TcpTalker talker = talker(() -> {});
    CompletableFuture<TcpConnection> attempt =
        talking(storm.tuning.client(TcpClient.on(loop))).handler(talker).connectOnce(host, 80);
    storm.watch(attempt, talker::noteCancelled);
  }

  private void keepConnected(EventLoop loop, String host) {
    Redialling redialling = new Redialling(storm, loop);
    TcpClient client =
        talking(storm.tuning.client(TcpClient.on(loop)))
            .handlerPerConnection(() -> talker(redialling::onAttemptOver))
            .reconnect(redialling.backoff())
            .onConnectFailure(redialling::onConnectFailure)
            .connect(host, 80);
    redialling.manage(client::shutdown);
  }

  /** The relay as the manual has it. */
  private final class Relaying implements ConnectionHandler {
    private Ledger.@Nullable Promise closed;

    @Override
    public void onOpen(TcpConnection near) {
      closed = storm.ledger.expect("the close of a relayed connection");
      near.pauseReading();
      storm
          .tuning
          .client(TcpClient.on(near.loop()))
          .connectOnce("api", 80)
          .whenComplete(
              (far, failure) -> {
                if (failure == null) {
                  near.relayWith(far);
                } else {
                  near.abort();
                }
              });
    }

    @Override
    public void onMessage(TcpConnection near, Buffer in) {
      storm.ledger.check(false, "a paused or relayed connection gave its handler input");
    }

    @Override
    public void onClose(TcpConnection near, @Nullable Throwable cause) {
      closed.keep(cause);
    }
  }
}
