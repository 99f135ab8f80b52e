package io.hv.net;

import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@link ConnectionBuilder} held when it was used. A time of zero is switched off. */
record Settings(
    Supplier<? extends ConnectionHandler> handlers,
    @Nullable Framing framing,
    @Nullable Tls tls,
    Map<SocketOption<?>, Object> options,
    int highWaterMark,
    int outputLimit,
    int inputLimit,
    boolean pauseWhenUnwritable,
    long idleNanos,
    long readNanos,
    long writeNanos,
    long heartbeatNanos,
    Consumer<TcpConnection> heartbeat) {

  /** Returns the options with the defaults for that kind of address. */
  Map<SocketOption<?>, Object> optionsFor(SocketAddress address) {
    Map<SocketOption<?>, Object> all = new HashMap<>(options);
    if (!(address instanceof UnixDomainSocketAddress)) {
      all.putIfAbsent(StandardSocketOptions.TCP_NODELAY, true);
      all.putIfAbsent(StandardSocketOptions.SO_KEEPALIVE, true);
    }
    return all;
  }
}
