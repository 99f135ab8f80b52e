package io.hv.sim;

import io.hv.loop.driver.DatagramSocket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A UDP socket. All hosts are on one segment, which multicast and broadcast reach whole. */
final class SimDatagramSocket extends SimChannel implements DatagramSocket {
  private static final int MAX_PAYLOAD = 65_507;
  private static final int HEADER_BYTES = 28;
  private static final InetAddress BROADCAST = InetAddress.ofLiteral("255.255.255.255");

  @SuppressWarnings("ArrayRecordComponent") // Private, never changed and never compared.
  private record Datagram(InetSocketAddress from, InetSocketAddress to, byte[] payload) {
    /** Counts the headers too, so that even empty ones fill a buffer. */
    int size() {
      return HEADER_BYTES + payload.length;
    }
  }

  private final InetSocketAddress address;
  private final Options options;
  private final Set<InetAddress> groups = new HashSet<>();
  private final Queue<Datagram> received = new ArrayDeque<>();
  private long receivedBytes;

  private SimDatagramSocket(SimDriver driver, InetSocketAddress address, Options options) {
    super(driver);
    this.address = address;
    this.options = options;
  }

  static SimDatagramSocket bind(SimDriver driver, InetSocketAddress wanted, Options options)
      throws BindException {
    if (!isForMany(wanted.getAddress())) {
      driver.host.checkBindable(wanted.getAddress());
    }
    boolean shared =
        options.get(StandardSocketOptions.SO_REUSEADDR, false)
            || options.get(StandardSocketOptions.SO_REUSEPORT, false);
    InetSocketAddress address = driver.host.udp.claim(wanted, shared);
    SimDatagramSocket socket = new SimDatagramSocket(driver, address, options);
    driver.host.udp.bind(address, shared, socket);
    return socket;
  }

  @Override
  public void join(InetAddress group, NetworkInterface on) throws IOException {
    checkOpen();
    if (!group.isMulticastAddress()) {
      throw new IllegalArgumentException(group.getHostAddress() + " is not a multicast address");
    }
    groups.add(group);
  }

  @Override
  public @Nullable InetSocketAddress receive(ByteBuffer into) throws IOException {
    checkOpen();
    Datagram datagram = received.poll();
    if (datagram == null) {
      return null;
    }
    receivedBytes -= datagram.size();
    into.put(datagram.payload(), 0, Math.min(datagram.payload().length, into.remaining()));
    changed();
    return datagram.from();
  }

  @Override
  public boolean send(ByteBuffer from, InetSocketAddress target) throws IOException {
    checkOpen();
    InetSocketAddress to = Host.destination(SimDriver.resolved(target));
    if (from.remaining() > MAX_PAYLOAD) {
      throw new SocketException("Message too long");
    }
    if (to.getAddress().equals(BROADCAST)
        && !options.get(StandardSocketOptions.SO_BROADCAST, false)) {
      throw new SocketException("Permission denied");
    }
    byte[] payload = new byte[from.remaining()];
    from.get(payload);
    Datagram datagram = new Datagram(sourceFor(to.getAddress()), to, payload);
    Host own = driver().host;
    for (Host host : hostsAt(to.getAddress())) {
      if (host.equals(own) || world.engine.random.nextDouble() >= world.topology.datagramLoss) {
        world.topology.link(own, host).carryOnce(() -> arrive(host, datagram));
      }
    }
    return true;
  }

  private InetSocketAddress sourceFor(InetAddress destination) {
    InetAddress bound = address.getAddress();
    return bound.isAnyLocalAddress() || isForMany(bound)
        ? new InetSocketAddress(driver().host.sourceFor(destination), address.getPort())
        : address;
  }

  private List<Host> hostsAt(InetAddress destination) {
    Host own = driver().host;
    if (isForMany(destination)) {
      boolean toSelf =
          destination.equals(BROADCAST)
              || options.get(StandardSocketOptions.IP_MULTICAST_LOOP, true);
      return world.topology.hosts().stream().filter(host -> toSelf || !host.equals(own)).toList();
    }
    Host host = world.topology.route(own, destination);
    return host == null ? List.of() : List.of(host);
  }

  private static void arrive(Host host, Datagram datagram) {
    InetAddress destination = datagram.to().getAddress();
    for (SimDatagramSocket socket : host.udp.receiversOf(datagram.to()).reversed()) {
      if (!destination.isMulticastAddress() || socket.groups.contains(destination)) {
        socket.enqueue(datagram);
      }
      if (!isForMany(destination)) {
        return;
      }
    }
  }

  private void enqueue(Datagram datagram) {
    if (receivedBytes < options.receiveBuffer()) {
      received.add(datagram);
      receivedBytes += datagram.size();
      changed();
    }
  }

  private static boolean isForMany(InetAddress address) {
    return address.isMulticastAddress() || address.equals(BROADCAST);
  }

  @Override
  public SocketAddress localAddress() {
    return address;
  }

  @Override
  boolean isReadable() {
    return !received.isEmpty();
  }

  @Override
  boolean isWritable() {
    return true;
  }

  @Override
  void onClose() {
    driver().host.udp.unbind(address.getPort(), this);
    received.clear();
  }
}
