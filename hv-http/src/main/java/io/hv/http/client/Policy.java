package io.hv.http.client;

import io.hv.http.Headers;
import io.hv.http.codec.Syntax;
import io.hv.net.TcpClient;
import io.hv.net.Tls;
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
    Duration keepAliveTimeout,
    int maxConnections,
    int maxWaiting,
    int maxHeadBytes) {

  /** The longest head of a response, unless a builder says otherwise. */
  public static final int MAX_HEAD_BYTES = 64 * 1024;

  /** Some servers refuse a request that names no user agent. */
  public static Headers withUserAgent(Headers headers) {
    return headers.contains("User-Agent") ? headers : headers.plus("User-Agent", "hv");
  }

  /** Makes the cause of a failure whose message ends with a time limit. */
  public static SocketTimeoutException timedOut(String what, Duration limit) {
    return new SocketTimeoutException(what + " " + Syntax.seconds(limit));
  }
}
