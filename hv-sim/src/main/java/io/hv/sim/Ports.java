package io.hv.sim;

import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One host's ports for one protocol, and the channels that receive on them. */
final class Ports<T> {
  // Linux's default ip_local_port_range.
  private static final int FIRST_EPHEMERAL = 32768;
  private static final int LAST_EPHEMERAL = 60999;

  private record Binding<T>(InetAddress address, boolean shared, T channel) {
    boolean covers(InetAddress other) {
      return address.isAnyLocalAddress() || address.equals(other);
    }
  }

  private final Map<Integer, List<Binding<T>>> bindings = new HashMap<>();
  private final BitSet taken = new BitSet();
  private int lastGiven = LAST_EPHEMERAL;

  /** Takes a free port. They go round, so that one just released is the last to come back. */
  int take() throws BindException {
    int port = taken.nextClearBit(lastGiven + 1);
    if (port > LAST_EPHEMERAL) {
      port = taken.nextClearBit(FIRST_EPHEMERAL);
    }
    if (port > LAST_EPHEMERAL) {
      throw new BindException("Cannot assign requested address: the host has no free port");
    }
    taken.set(port);
    lastGiven = port;
    return port;
  }

  void release(int port) {
    taken.set(port, bindings.containsKey(port));
  }

  /** Returns the address with a free port in place of port 0, or throws if it is in use. */
  InetSocketAddress claim(InetSocketAddress wanted, boolean shared) throws BindException {
    InetAddress address = wanted.getAddress();
    if (wanted.getPort() == 0) {
      return new InetSocketAddress(address, take());
    }
    for (Binding<T> other : on(wanted.getPort())) {
      boolean overlaps = address.isAnyLocalAddress() || other.covers(address);
      if (overlaps && !(shared && other.shared())) {
        throw new BindException("Address already in use");
      }
    }
    taken.set(wanted.getPort());
    return wanted;
  }

  void bind(InetSocketAddress claimed, boolean shared, T channel) {
    bindings
        .computeIfAbsent(claimed.getPort(), _ -> new ArrayList<>())
        .add(new Binding<>(claimed.getAddress(), shared, channel));
  }

  void unbind(int port, T channel) {
    bindings.computeIfPresent(
        port,
        (_, bound) -> {
          bound.removeIf(binding -> binding.channel().equals(channel));
          return bound.isEmpty() ? null : bound;
        });
    release(port);
  }

  /** Returns the channels that a packet to an address could go to, oldest first. */
  List<T> receiversOf(InetSocketAddress to) {
    return on(to.getPort()).stream()
        .filter(binding -> binding.covers(to.getAddress()))
        .map(Binding::channel)
        .toList();
  }

  private List<Binding<T>> on(int port) {
    return bindings.getOrDefault(port, List.of());
  }
}
