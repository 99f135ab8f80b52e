package io.hv.http.client;

import io.hv.net.TcpClient;
import io.hv.net.Tls;
import java.math.BigDecimal;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a {@link io.hv.http.CallerBuilder} held, with the meanings that it gives. */
public record Policy(
    @Nullable Tls tls,
    Consumer<TcpClient.Builder> tcp,
    Duration connectTimeout,
    Duration stallTimeout,
    Duration idleTimeout,
    int maxConnections,
    int maxWaiting,
    int maxHeadBytes) {

  /** Makes the cause of a failure whose message ends with a time limit. */
  static SocketTimeoutException timedOut(String what, Duration limit) {
    BigDecimal seconds = BigDecimal.valueOf(limit.toNanos(), 9).stripTrailingZeros();
    return new SocketTimeoutException(what + " " + seconds.toPlainString() + " s");
  }
}
