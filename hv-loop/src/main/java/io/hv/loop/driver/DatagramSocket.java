package io.hv.loop.driver;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A bound UDP socket. Buffers are used as in {@link Socket}. */
public interface DatagramSocket extends Channel {
  /** Reads one datagram, which may be empty, and returns its sender; null if none waits. */
  @Nullable InetSocketAddress receive(ByteBuffer into) throws IOException;

  /** Sends one datagram, or returns false if the system has no room for it. */
  boolean send(ByteBuffer from, InetSocketAddress to) throws IOException;

  /** Receives a multicast group's datagrams until it is closed. Called before {@link #watch}. */
  void join(InetAddress group, NetworkInterface on) throws IOException;
}
