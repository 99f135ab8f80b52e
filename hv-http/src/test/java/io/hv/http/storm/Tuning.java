package io.hv.http.storm;

import static java.time.Duration.ofSeconds;

import io.hv.http.CallerBuilder;
import io.hv.http.HttpServer;
import io.hv.http.SelfSigned;
import io.hv.net.ConnectionBuilder;
import io.hv.net.TcpClient;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Draws the settings of a storm's servers and clients. */
final class Tuning {
  /** A handshake costs as much as several whole storms. */
  private static final int STORMS_FOR_EACH_WITH_TLS = 40;

  final boolean secure;
  private final Storm storm;
  private final Dice dice;
  private final int bufferBytes;

  Tuning(Storm storm) {
    this.storm = storm;
    dice = storm.dice;
    secure = dice.oneIn(STORMS_FOR_EACH_WITH_TLS);
    bufferBytes = storm.has(Fault.SMALL_BUFFERS) ? 256 + dice.size(4096) : 64 * 1024;
  }

  /** Returns content that may well overfill the sockets' buffers. */
  Content content() {
    int most = Math.min(secure ? 50_000 : Content.MAX_LENGTH, 12 * bufferBytes);
    return Content.random(dice, dice.oneIn(3) ? 200 : most);
  }

  String url(String scheme, String host) {
    return scheme + (secure ? "s" : "") + "://" + host + ":80";
  }

  /** Perhaps sets a timeout that the storm will pass. */
  void timeout(Consumer<Duration> setter) {
    if (storm.strikes(Fault.TIGHT_LIMITS, 4)) {
      setter.accept(dice.time(ofSeconds(2)).plusMillis(5));
    }
  }

  /** Perhaps sets a limit that the storm will pass. */
  void limit(int least, int most, IntConsumer setter) {
    if (storm.strikes(Fault.TIGHT_LIMITS, 4)) {
      setter.accept(least + dice.size(most - least));
    }
  }

  void tcp(ConnectionBuilder<?> builder) {
    builder.option(StandardSocketOptions.SO_SNDBUF, bufferBytes);
    builder.option(StandardSocketOptions.SO_RCVBUF, bufferBytes);
    if (!dice.oneIn(4)) {
      builder.highWaterMark(dice.between(1, bufferBytes));
    }
    timeout(builder::writeTimeout);
  }

  TcpServer.Builder server(TcpServer.Builder builder) {
    tcp(builder);
    if (storm.has(Fault.TIGHT_BUDGET)) {
      builder.memoryBudget(1024 + dice.between(0, 4 * bufferBytes));
    }
    limit(1, 3, builder::maxConnections);
    return secure ? builder.tls(serverTls()) : builder;
  }

  TcpClient.Builder client(TcpClient.Builder builder) {
    tcp(builder);
    timeout(builder::connectTimeout);
    return secure ? builder.tls(clientTls()) : builder;
  }

  <B extends CallerBuilder<B>> B caller(B builder) {
    timeout(builder::connectTimeout);
    timeout(builder::stallTimeout);
    timeout(builder::keepAliveTimeout);
    limit(1, 3, builder::maxWaiting);
    builder.maxConnections(dice.between(1, 4)).tcp(this::tcp);
    return secure ? builder.tls(clientTls()) : builder;
  }

  HttpServer.Builder http(HttpServer.Builder builder) {
    timeout(builder::headTimeout);
    timeout(builder::bodyTimeout);
    timeout(builder::replyTimeout);
    timeout(builder::keepAliveTimeout);
    limit(1, 4 * bufferBytes, builder::maxBodyBytes);
    builder.tcp(this::server);
    return secure ? builder.tls(serverTls()) : builder;
  }

  Tls clientTls() {
    return Tls.client(SelfSigned.CONTEXT).serverName("api").requireCloseNotify();
  }

  private static Tls serverTls() {
    return Tls.server(SelfSigned.CONTEXT).requireCloseNotify();
  }
}
