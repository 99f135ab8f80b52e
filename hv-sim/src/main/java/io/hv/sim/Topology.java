package io.hv.sim;

import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The hosts, the links between them, and how badly those behave. */
final class Topology {
  long minLatency;
  long maxLatency;
  double datagramLoss;
  boolean splitReads = true;

  private final Engine engine;
  private final Map<String, Host> byName = new LinkedHashMap<>();
  private final Map<InetAddress, Host> byAddress = new HashMap<>();
  private int addressesGiven;

  Topology(Engine engine) {
    this.engine = engine;
  }

  /** Returns a name as DNS compares it: without regard to case or to a final dot. */
  static String canonical(String name) {
    return (name.endsWith(".") ? name.substring(0, name.length() - 1) : name)
        .toLowerCase(Locale.ROOT);
  }

  /** Parses an IP address, never asking a name server. */
  static Optional<InetAddress> literal(String text) {
    try {
      return Optional.of(InetAddress.ofLiteral(text));
    } catch (IllegalArgumentException notAnAddress) {
      return Optional.empty();
    }
  }

  Collection<Host> hosts() {
    return byName.values();
  }

  @Nullable Host find(String name) {
    return byName.get(canonical(name));
  }

  Host existing(String name) {
    Host host = find(name);
    if (host == null) {
      throw new IllegalArgumentException(
          "no host is named \"%s\": the hosts are %s, and Simulation.loop makes a new one"
              .formatted(name, byName.keySet()));
    }
    return host;
  }

  /** Returns a host, making it on first use. One that is named by an address has that address. */
  Host host(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("a host needs a name, such as \"api\"");
    }
    Host host = find(name);
    if (host == null) {
      host = new Host(canonical(name));
      assign(host, List.of(literal(name).filter(Topology::isUnicast).orElseGet(this::freeAddress)));
      byName.put(host.name, host);
    }
    return host;
  }

  void assign(Host host, List<InetAddress> addresses) {
    for (InetAddress address : addresses) {
      Host owner = byAddress.getOrDefault(address, host);
      if (!isUnicast(address) || !owner.equals(host)) {
        throw new IllegalArgumentException(
            "cannot give %s to %s: it %s"
                .formatted(
                    address.getHostAddress(),
                    host.name,
                    isUnicast(address) ? "belongs to " + owner.name : "is no address of one host"));
      }
    }
    host.addresses.forEach(byAddress::remove);
    host.addresses = addresses;
    addresses.forEach(address -> byAddress.put(address, host));
  }

  /** Returns the host that an address means to {@code from}, or null if none has it. */
  @Nullable Host route(Host from, InetAddress to) {
    return from.owns(to) ? from : byAddress.get(to);
  }

  /** Returns the link between two hosts. A host's link to itself takes no time. */
  Link link(Host a, Host b) {
    Link link = a.links.get(b);
    if (link == null) {
      link = new Link(engine.timeline, a.equals(b) ? () -> 0 : this::drawLatency);
      a.links.put(b, link);
      b.links.put(a, link);
    }
    return link;
  }

  private long drawLatency() {
    return minLatency == maxLatency ? minLatency : engine.random.nextLong(minLatency, maxLatency);
  }

  private InetAddress freeAddress() {
    while (true) {
      int n = ++addressesGiven;
      InetAddress address =
          InetAddress.ofLiteral("10." + (n >> 16) + "." + (n >> 8 & 255) + "." + (n & 255));
      if (!byAddress.containsKey(address)) {
        return address;
      }
    }
  }

  private static boolean isUnicast(InetAddress address) {
    return !address.isLoopbackAddress()
        && !address.isAnyLocalAddress()
        && !address.isMulticastAddress();
  }
}
