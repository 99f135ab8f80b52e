package io.hv.net;

import io.hv.loop.EventLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Turns hosts as people write them into addresses that a driver takes. */
final class Addresses {
  private Addresses() {}

  /** Returns a resolved address for an IP literal, and an unresolved one for a name. */
  static InetSocketAddress of(String host, int port) {
    if (port < 0 || port > 65535) {
      throw new IllegalArgumentException("a port is from 0 to 65535, not " + port);
    }
    if (host.isBlank()) {
      throw new IllegalArgumentException("the host is empty; 0.0.0.0 stands for every address");
    }
    try {
      return new InetSocketAddress(InetAddress.ofLiteral(host.strip()), port);
    } catch (IllegalArgumentException notALiteral) {
      return InetSocketAddress.createUnresolved(host.strip(), port);
    }
  }

  static boolean isName(SocketAddress address) {
    return address instanceof InetSocketAddress inet && inet.isUnresolved();
  }

  /** Returns all that an address stands for, at least one. It blocks if that is a name. */
  static List<SocketAddress> resolve(EventLoop loop, SocketAddress address) throws IOException {
    if (!(address instanceof InetSocketAddress name && name.isUnresolved())) {
      return List.of(address);
    }
    try {
      return loop.core().driver().resolve(name.getHostString()).stream()
          .<SocketAddress>map(found -> new InetSocketAddress(found, name.getPort()))
          .toList();
    } catch (UnknownHostException e) {
      throw (IOException) new UnknownHostException("unknown host").initCause(e);
    }
  }
}
