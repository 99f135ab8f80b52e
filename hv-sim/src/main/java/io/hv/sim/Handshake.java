package io.hv.sim;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;

/** Makes connections. A TCP one takes a round trip, and is accepted, refused or timed out. */
final class Handshake {
  // What Linux's default of six SYN retries adds up to.
  private static final long TIMEOUT = Duration.ofSeconds(127).toNanos();
  private static final long RETRY = Duration.ofSeconds(1).toNanos();

  private Handshake() {}

  static SimSocket unix(SimDriver driver, UnixDomainSocketAddress to, Options options)
      throws IOException {
    SimListener listener = driver.host.unix.get(SimListener.key(to));
    if (listener == null) {
      throw new SocketException("No such file or directory");
    }
    if (listener.isFull()) {
      throw new SocketException("Resource temporarily unavailable");
    }
    Link link = new Link(driver.world.engine.timeline, () -> 0);
    SimSocket client = new SimSocket(driver, UnixDomainSocketAddress.of(""), to, link, options);
    listener.admit(client, to, link).answer(client);
    client.onConnected();
    return client;
  }

  static SimSocket tcp(SimDriver driver, InetSocketAddress to, Options options) throws IOException {
    Topology topology = driver.world.topology;
    Host from = driver.host;
    Host target = topology.route(from, to.getAddress());
    Link link = topology.link(from, target != null ? target : from);
    int port = from.tcp.take();
    InetSocketAddress local = new InetSocketAddress(from.sourceFor(to.getAddress()), port);
    SimSocket client = new SimSocket(driver, local, to, link, options);
    client.connecting(
        driver.world.engine.timeline.after(
            TIMEOUT, () -> client.onConnectFailed(new ConnectException("Connection timed out"))),
        () -> from.tcp.release(port));
    if (target != null) {
      InetSocketAddress nameless = nameless(to);
      link.carry(() -> arrive(client, target, nameless, link));
    }
    return client;
  }

  private static void arrive(SimSocket client, Host host, InetSocketAddress to, Link link) {
    if (!client.isConnecting()) {
      return;
    }
    Engine engine = client.world.engine;
    List<SimListener> listeners = host.tcp.receiversOf(to);
    if (listeners.isEmpty() && client.localAddress().equals(to)) {
      // As on Linux, a socket that was given the very port that it calls answers itself.
      client.answer(client);
      return;
    }
    if (listeners.isEmpty()) {
      link.carry(() -> client.onConnectFailed(new ConnectException("Connection refused")));
      return;
    }
    SimListener listener = listeners.get(engine.random.nextInt(listeners.size()));
    if (listener.isFull()) {
      engine.timeline.after(RETRY, () -> link.carry(() -> arrive(client, host, to, link)));
    } else {
      listener.admit(client, to, link).answer(client);
    }
  }

  /** A server does not learn the name that its client looked up. */
  private static InetSocketAddress nameless(InetSocketAddress address) throws UnknownHostException {
    return new InetSocketAddress(
        InetAddress.getByAddress(address.getAddress().getAddress()), address.getPort());
  }
}
