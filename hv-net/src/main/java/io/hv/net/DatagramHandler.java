package io.hv.net;

import java.net.InetSocketAddress;

/** What a program does with the datagrams of a {@link UdpSocket}. */
@FunctionalInterface
public interface DatagramHandler {
  /**
   * Brings one whole datagram, which may be empty, on the socket's loop. A throw goes to the loop's
   * error handler and costs this datagram alone.
   *
   * @param in valid only until this returns; what is left unread is dropped
   */
  void onDatagram(UdpSocket socket, Buffer in, InetSocketAddress from);
}
