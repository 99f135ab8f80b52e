package io.hv.sim;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A listening socket and the connections that wait on it. */
final class SimListener extends SimChannel implements Listener {
  // Linux's default somaxconn.
  private static final int BACKLOG = 4096;

  private final SocketAddress address;
  private final Options options;
  private final Queue<SimSocket> waiting = new ArrayDeque<>();

  private SimListener(SimDriver driver, SocketAddress address, Options options) {
    super(driver);
    this.address = address;
    this.options = options;
  }

  static SimListener tcp(SimDriver driver, InetSocketAddress wanted, Options options)
      throws BindException {
    driver.host.checkBindable(wanted.getAddress());
    boolean shared = options.get(StandardSocketOptions.SO_REUSEPORT, false);
    InetSocketAddress address = driver.host.tcp.claim(wanted, shared);
    SimListener listener = new SimListener(driver, address, options);
    driver.host.tcp.bind(address, shared, listener);
    return listener;
  }

  static SimListener unix(SimDriver driver, UnixDomainSocketAddress address, Options options)
      throws BindException {
    if (driver.host.unix.containsKey(key(address))) {
      throw new BindException("Address already in use");
    }
    SimListener listener = new SimListener(driver, address, options);
    driver.host.unix.put(key(address), listener);
    return listener;
  }

  /** Returns what a host files a Unix domain address under. No file is made. */
  static Path key(UnixDomainSocketAddress address) {
    return address.getPath().toAbsolutePath().normalize();
  }

  boolean isFull() {
    return waiting.size() >= BACKLOG;
  }

  /** Makes this side's end of a client's connection, to wait until it is accepted. */
  SimSocket admit(SimSocket client, SocketAddress local, Link link) {
    SimSocket socket = new SimSocket(driver(), local, client.localAddress(), link, options);
    waiting.add(socket);
    changed();
    return socket;
  }

  @Override
  public @Nullable Socket accept(Driver target) throws IOException {
    checkOpen();
    SimSocket socket = waiting.poll();
    if (socket != null) {
      socket.moveTo((SimDriver) target);
      changed();
    }
    return socket;
  }

  @Override
  public SocketAddress localAddress() {
    return address;
  }

  @Override
  boolean isReadable() {
    return !waiting.isEmpty();
  }

  @Override
  boolean isWritable() {
    return false;
  }

  @Override
  void onClose() {
    if (address instanceof UnixDomainSocketAddress path) {
      driver().host.unix.remove(key(path));
    } else {
      driver().host.tcp.unbind(((InetSocketAddress) address).getPort(), this);
    }
    waiting.forEach(SimSocket::reset);
    waiting.clear();
  }
}
