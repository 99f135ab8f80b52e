package io.hv.loop.epoll;

import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.host.HostDriver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A UDP socket. It is never connected, so no ICMP error is reported on it. */
final class EpollDatagramSocket extends EpollChannel implements DatagramSocket {
  private final int family;
  private final SocketAddress local;

  private EpollDatagramSocket(EpollDriver driver, NewSocket socket) {
    super(driver, socket.fd());
    this.family = socket.family();
    this.local = Sockaddr.localOf(socket.fd());
  }

  static DatagramSocket open(
      EpollDriver driver, InetSocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    try (NewSocket socket = new NewSocket(address, NewSocket.DATAGRAM)) {
      Sockopt.hearOwnGroupsOnly(socket.fd(), socket.family());
      Sockopt.setAll(socket.fd(), socket.family(), options);
      socket.bind(address);
      return socket.handTo(new EpollDatagramSocket(driver, socket));
    }
  }

  @Override
  public @Nullable InetSocketAddress receive(ByteBuffer into) throws IOException {
    Scratch scratch = Scratch.get();
    long sender = scratch.struct().address();
    int result =
        Libc.recvfrom(
            fd(), driver.addressOf(into), into.remaining(), sender, scratch.capacityPointer());
    if (result == -Errno.EAGAIN) {
      return null;
    }
    into.position(into.position() + Errno.check(result));
    return Sockaddr.unpackInet(Sockaddr.pack(scratch));
  }

  @Override
  public boolean send(ByteBuffer from, InetSocketAddress to) throws IOException {
    MemorySegment target = Scratch.get().struct();
    int length = Sockaddr.write(HostDriver.resolved(to), family, target);
    int result =
        Libc.sendto(fd(), driver.addressOf(from), from.remaining(), target.address(), length);
    if (result == -Errno.EAGAIN || result == -Errno.ENOBUFS) {
      return false;
    }
    from.position(from.position() + Errno.check(result));
    return true;
  }

  @Override
  public void join(InetAddress group, NetworkInterface on) throws IOException {
    Sockopt.join(fd(), group, on);
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }
}
