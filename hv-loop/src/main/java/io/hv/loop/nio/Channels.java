package io.hv.loop.nio;

import io.hv.loop.host.HostDriver;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.util.HashMap;
import java.util.Map;

/** Opens and sets up the JDK's channels. */
final class Channels {
  /** A step that can fail. */
  interface Step<A, R> {
    R apply(A argument) throws IOException;
  }

  private Channels() {}

  /** Opens a channel that suits an address; for the wildcard, one that takes both families. */
  static <C> C open(SocketAddress address, Step<ProtocolFamily, C> ofFamily) throws IOException {
    if (!(address instanceof InetSocketAddress inet)) {
      return ofFamily.apply(StandardProtocolFamily.UNIX);
    }
    boolean four = inet.getAddress() instanceof Inet4Address;
    if (four && !HostDriver.isWildcard(inet)) {
      return ofFamily.apply(StandardProtocolFamily.INET);
    }
    try {
      return ofFamily.apply(StandardProtocolFamily.INET6);
    } catch (UnsupportedOperationException e) {
      if (four) {
        return ofFamily.apply(StandardProtocolFamily.INET);
      }
      throw new SocketException("IPv6 is not available for " + address, e);
    }
  }

  /** Makes a new channel non-blocking and finishes it, or closes it if that fails. */
  static <C extends SelectableChannel, R> R setUp(C channel, Step<C, R> finish) throws IOException {
    try {
      channel.configureBlocking(false);
      return finish.apply(channel);
    } catch (IOException | RuntimeException e) {
      closeQuietly(channel);
      throw e;
    }
  }

  /** Returns those options that the channel has, as the JDK's own objects of the same names. */
  static Map<SocketOption<?>, Object> supported(
      NetworkChannel channel, Map<SocketOption<?>, Object> options) {
    Map<SocketOption<?>, Object> found = new HashMap<>();
    for (SocketOption<?> own : channel.supportedOptions()) {
      for (Map.Entry<SocketOption<?>, Object> option : options.entrySet()) {
        if (own.name().equals(option.getKey().name())) {
          found.put(own, option.getValue());
        }
      }
    }
    return found;
  }

  /** Sets options by name and returns them as the JDK's own, or throws if the system lacks one. */
  static Map<SocketOption<?>, Object> setByName(
      NetworkChannel channel, Map<SocketOption<?>, Object> options) throws IOException {
    Map<SocketOption<?>, Object> own = supported(channel, options);
    if (own.size() < options.size()) {
      throw new UnsupportedOperationException(
          "of the options %s this system has only %s".formatted(options.keySet(), own.keySet()));
    }
    set(channel, own);
    return own;
  }

  static void set(NetworkChannel channel, Map<SocketOption<?>, Object> options) throws IOException {
    for (Map.Entry<SocketOption<?>, Object> option : options.entrySet()) {
      set(channel, option.getKey(), option.getValue());
    }
  }

  private static <T> void set(NetworkChannel channel, SocketOption<T> option, Object value)
      throws IOException {
    channel.setOption(option, option.type().cast(value));
  }

  static void closeQuietly(Closeable resource) {
    try {
      resource.close();
    } catch (IOException _) {
      // The descriptor is freed all the same, and there is nobody left to tell.
    }
  }
}
