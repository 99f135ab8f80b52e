package io.hv.sim;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The name server. It knows the hosts, their aliases and {@code localhost}, and nothing else. */
final class Names {
  private final Engine engine;
  private final Topology topology;
  private final Map<String, List<Host>> aliases = new HashMap<>();
  private final Map<String, Long> lookUpNanos = new HashMap<>();

  Names(Engine engine, Topology topology) {
    this.engine = engine;
    this.topology = topology;
  }

  void alias(String name, List<Host> hosts) {
    aliases.put(Topology.canonical(name), hosts);
  }

  void lookUpTime(String name, long nanos) {
    lookUpNanos.put(Topology.canonical(name), nanos);
  }

  List<InetAddress> resolve(String name) throws UnknownHostException {
    Optional<InetAddress> literal = Topology.literal(name);
    if (literal.isPresent()) {
      return List.of(literal.get());
    }
    String key = Topology.canonical(name);
    long delay = lookUpNanos.getOrDefault(key, 0L);
    // A server that is started in a callback looks up its own name there, where time cannot pass.
    if (delay > 0 && engine.canWait()) {
      engine.waitFor(() -> false, delay);
    }
    List<InetAddress> found = new ArrayList<>();
    for (InetAddress address : addressesOf(key)) {
      found.add(InetAddress.getByAddress(name, address.getAddress()));
    }
    if (found.isEmpty()) {
      throw new UnknownHostException(name + ": no simulated host has this name");
    }
    return List.copyOf(found);
  }

  private List<InetAddress> addressesOf(String key) {
    List<Host> aliased = aliases.get(key);
    if (aliased != null) {
      return aliased.stream().flatMap(host -> host.addresses.stream()).toList();
    }
    if (key.equals("localhost") || key.isEmpty()) {
      return List.of(Host.LOOPBACK);
    }
    Host host = topology.find(key);
    return host == null ? List.of() : host.addresses;
  }
}
