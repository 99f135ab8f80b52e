package io.hv.sim;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/**
 * The network between a {@link Simulation}'s hosts, and its faults.
 *
 * <p>At first it is instant and loses nothing, but splits reads. Every change takes effect at once,
 * and may be made from the test or from a callback. Naming a host that does not exist throws {@link
 * IllegalArgumentException}.
 */
public final class Network {
  private final Topology topology;
  private final Names names;

  Network(World world) {
    topology = world.topology;
    names = world.names;
  }

  /**
   * Makes each packet between two hosts take a random time in this range, one way. Streams keep
   * their order; datagrams may overtake each other. Traffic within a host takes no time.
   */
  public Network latency(Duration min, Duration max) {
    long least = Timeline.nanos("latency", min);
    long most = Timeline.nanos("latency", max);
    if (least > most) {
      throw new IllegalArgumentException(
          "latency cannot range from " + min + " to " + max + ": put the smaller first");
    }
    topology.minLatency = least;
    topology.maxLatency = most;
    return this;
  }

  /**
   * Cuts two hosts off from each other, both ways and silently. Stream data is held until {@link
   * #heal}, datagrams are lost, and an attempt to connect times out after 127 seconds.
   */
  public Network partition(String a, String b) {
    if (topology.existing(a).equals(topology.existing(b))) {
      throw new IllegalArgumentException("cannot partition " + a + " from itself: name two hosts");
    }
    link(a, b).cut();
    return this;
  }

  /** Ends a partition, if there is one. What was held arrives in order, after the usual latency. */
  public Network heal(String a, String b) {
    link(a, b).heal();
    return this;
  }

  /**
   * Resets both ends of every TCP connection between two hosts, even across a partition. Data on
   * its way is lost. New connections are unaffected.
   */
  public Network resetConnections(String a, String b) {
    link(a, b).resetConnections();
    return this;
  }

  /** Loses this share of the datagrams between hosts, from 0 for none to 1 for all. */
  public Network datagramLoss(double share) {
    if (!(share >= 0 && share <= 1)) {
      throw new IllegalArgumentException("datagram loss must be from 0 to 1, not " + share);
    }
    topology.datagramLoss = share;
    return this;
  }

  /** Sets whether half of all stream reads stop at a random byte, as they do by default. */
  public Network splitReads(boolean split) {
    topology.splitReads = split;
    return this;
  }

  /**
   * Gives a host these IPv4 or IPv6 addresses in place of its own, and makes the host if it is new.
   * Its name resolves to them in this order. Call it before anything listens on the host.
   *
   * @throws IllegalArgumentException if one is no IP address, or belongs to another host
   */
  public Network addresses(String host, String... addresses) {
    if (addresses.length == 0) {
      throw new IllegalArgumentException("host " + host + " needs at least one address");
    }
    List<InetAddress> parsed = Arrays.stream(addresses).map(InetAddress::ofLiteral).toList();
    topology.assign(topology.host(host), parsed);
    return this;
  }

  /**
   * Makes a name resolve to the addresses of these hosts, in this order, whatever it meant before.
   * With no hosts, the name becomes unknown.
   */
  public Network alias(String name, String... hosts) {
    names.alias(name, Arrays.stream(hosts).map(topology::existing).toList());
    return this;
  }

  /**
   * Makes each look-up of a name that starts from now on take this long. With {@code
   * ChronoUnit.FOREVER.getDuration()} it hangs.
   */
  public Network lookUpTime(String name, Duration time) {
    names.lookUpTime(name, Timeline.nanos("a look-up time", time));
    return this;
  }

  private Link link(String a, String b) {
    return topology.link(topology.existing(a), topology.existing(b));
  }
}
