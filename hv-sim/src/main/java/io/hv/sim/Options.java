package io.hv.sim;

import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.util.Map;
import java.util.Set;

/** A socket's options. Those that a real socket of its kind lacks are refused here too. */
record Options(Map<SocketOption<?>, Object> values) {
  private static final int DEFAULT_BUFFER_BYTES = 64 * 1024;

  // By name, since some of them are in jdk.net, which nothing else here needs.
  private static final Set<String> UNIX = Set.of("SO_SNDBUF", "SO_RCVBUF", "SO_LINGER");
  private static final Set<String> TCP =
      Set.of(
          "SO_SNDBUF",
          "SO_RCVBUF",
          "SO_LINGER",
          "SO_KEEPALIVE",
          "SO_REUSEADDR",
          "SO_REUSEPORT",
          "IP_TOS",
          "TCP_NODELAY",
          "TCP_QUICKACK",
          "TCP_KEEPIDLE",
          "TCP_KEEPINTERVAL",
          "TCP_KEEPCOUNT");
  private static final Set<String> UDP =
      Set.of(
          "SO_SNDBUF",
          "SO_RCVBUF",
          "SO_BROADCAST",
          "SO_REUSEADDR",
          "SO_REUSEPORT",
          "IP_TOS",
          "IP_MULTICAST_IF",
          "IP_MULTICAST_TTL",
          "IP_MULTICAST_LOOP");

  static Options unix(Map<SocketOption<?>, Object> values) {
    return checked(values, UNIX, "Unix domain");
  }

  static Options tcp(Map<SocketOption<?>, Object> values) {
    return checked(values, TCP, "TCP");
  }

  static Options udp(Map<SocketOption<?>, Object> values) {
    return checked(values, UDP, "UDP");
  }

  private static Options checked(
      Map<SocketOption<?>, Object> values, Set<String> known, String kind) {
    values.forEach(
        (option, value) -> {
          if (!known.contains(option.name())) {
            throw new UnsupportedOperationException("a " + kind + " socket has no " + option);
          }
          boolean negativeSize =
              option.name().endsWith("BUF") && value instanceof Integer size && size < 0;
          if (negativeSize || !option.type().isInstance(value)) {
            throw new IllegalArgumentException(option + " cannot be " + value);
          }
        });
    return new Options(Map.copyOf(values));
  }

  <T> T get(SocketOption<T> option, T otherwise) {
    return option.type().cast(values.getOrDefault(option, otherwise));
  }

  int sendBuffer() {
    return Math.max(1, get(StandardSocketOptions.SO_SNDBUF, DEFAULT_BUFFER_BYTES));
  }

  int receiveBuffer() {
    return Math.max(1, get(StandardSocketOptions.SO_RCVBUF, DEFAULT_BUFFER_BYTES));
  }
}
