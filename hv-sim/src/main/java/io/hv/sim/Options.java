package io.hv.sim;

import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.util.Map;

/** A socket's options, once they have passed the same check as a real socket's. */
record Options(Map<SocketOption<?>, Object> values) {
  private static final int DEFAULT_BUFFER_BYTES = 64 * 1024;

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
