package io.hv.loop.driver;

import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.UnixDomainSocketAddress;
import java.util.List;
import java.util.Map;

/**
 * The options that each kind of socket has, whatever the driver. They go by name, which spares a
 * dependency on {@code jdk.net}. SO_LINGER is left out, because it makes closing block.
 */
public enum SocketKind {
  TCP(
      "SO_SNDBUF SO_RCVBUF SO_REUSEADDR SO_REUSEPORT IP_TOS SO_KEEPALIVE TCP_NODELAY"
          + " TCP_KEEPIDLE TCP_KEEPINTERVAL TCP_KEEPCOUNT"),
  UDP(
      "SO_SNDBUF SO_RCVBUF SO_REUSEADDR SO_REUSEPORT IP_TOS SO_BROADCAST"
          + " IP_MULTICAST_IF IP_MULTICAST_TTL IP_MULTICAST_LOOP"),
  UNIX("SO_SNDBUF SO_RCVBUF");

  private final String names;

  SocketKind(String names) {
    this.names = names;
  }

  /** Returns the kind of stream socket that has such an address. */
  public static SocketKind ofStream(SocketAddress address) {
    return address instanceof UnixDomainSocketAddress ? UNIX : TCP;
  }

  /** Returns a copy of the options, or throws for one that is foreign or has a wrong value. */
  public Map<SocketOption<?>, Object> check(Map<SocketOption<?>, Object> options) {
    Map<SocketOption<?>, Object> copy = Map.copyOf(options);
    for (Map.Entry<SocketOption<?>, Object> entry : copy.entrySet()) {
      check(entry.getKey(), entry.getValue());
    }
    return copy;
  }

  private void check(SocketOption<?> option, Object value) {
    String name = option.name();
    if (!List.of(names.split(" ")).contains(name)) {
      throw new UnsupportedOperationException(
          "a %s socket has no option %s; it has %s".formatted(this, name, names));
    }
    if (!option.type().isInstance(value)) {
      throw new IllegalArgumentException(
          "%s is %s, but must be of type %s".formatted(name, value, option.type().getSimpleName()));
    }
    int most = name.startsWith("IP_") ? 255 : Integer.MAX_VALUE;
    if (value instanceof Integer number && (number < 0 || number > most)) {
      throw new IllegalArgumentException(
          "%s is %d, but must be from 0 to %d".formatted(name, number, most));
    }
  }
}
