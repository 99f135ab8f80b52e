package io.hv.sim;

import java.net.BindException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One machine: its addresses, what is bound on it, and how wrong its wall clock is. */
final class Host {
  static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final InetAddress LOOPBACK_6 = InetAddress.ofLiteral("::1");

  final String name;
  final Ports<SimListener> tcp = new Ports<>();
  final Ports<SimDatagramSocket> udp = new Ports<>();
  final Map<Path, SimListener> unix = new HashMap<>();
  final Map<Host, Link> links = new HashMap<>();
  List<InetAddress> addresses = List.of();
  volatile Duration clockError = Duration.ZERO;
  private int loops;

  Host(String name) {
    this.name = name;
  }

  /** Returns {@code api}, then {@code api-2} and so on. */
  String nextLoopName() {
    return ++loops == 1 ? name : name + "-" + loops;
  }

  boolean owns(InetAddress address) {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || addresses.contains(address);
  }

  void checkBindable(InetAddress address) throws BindException {
    if (!owns(address)) {
      throw new BindException("Cannot assign requested address");
    }
  }

  /** Returns where a packet really goes: as on Linux, the wildcard stands for loopback. */
  static InetSocketAddress destination(InetSocketAddress to) {
    InetAddress address = to.getAddress();
    return address.isAnyLocalAddress()
        ? new InetSocketAddress(loopbackLike(address), to.getPort())
        : to;
  }

  /** Returns the address that packets to {@code destination} come from. */
  InetAddress sourceFor(InetAddress destination) {
    if (destination.isLoopbackAddress()) {
      return loopbackLike(destination);
    }
    return addresses.stream()
        .filter(own -> (own instanceof Inet4Address) == (destination instanceof Inet4Address))
        .findFirst()
        .orElse(addresses.getFirst());
  }

  private static InetAddress loopbackLike(InetAddress address) {
    return address instanceof Inet6Address ? LOOPBACK_6 : LOOPBACK;
  }
}
