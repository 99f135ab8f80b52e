package io.hv.loop.epoll;

import static io.hv.loop.epoll.Sockaddr.AF_INET;
import static io.hv.loop.epoll.Sockaddr.AF_INET6;

import io.hv.loop.host.HostDriver;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;
import java.net.SocketException;

/** A socket that is being set up. Closing frees it, unless a channel has taken it over. */
final class NewSocket implements AutoCloseable {
  static final int STREAM = 1;
  static final int DATAGRAM = 2;

  private final int fd;
  private final int family;
  private boolean taken;

  /** Opens one that suits the address; for the wildcard, one that serves IPv6 as well if it can. */
  NewSocket(SocketAddress address, int type) throws SocketException {
    boolean wildcard = HostDriver.isWildcard(address);
    int wanted = Sockaddr.familyOf(address);
    if (wildcard && !Boolean.getBoolean("java.net.preferIPv4Stack")) {
      wanted = AF_INET6;
    }
    int result = Libc.socket(wanted, type);
    if (result == -Errno.EAFNOSUPPORT && Sockaddr.familyOf(address) == AF_INET) {
      wanted = AF_INET;
      result = Libc.socket(wanted, type);
    }
    fd = Errno.check(result);
    family = wanted;
  }

  int fd() {
    return fd;
  }

  int family() {
    return family;
  }

  void bind(SocketAddress address) throws SocketException {
    if (family == AF_INET6) {
      Sockopt.takeIpv4Too(fd);
    }
    MemorySegment struct = Scratch.get().struct();
    Errno.checkSetUp(Libc.bind(fd, struct.address(), Sockaddr.write(address, family, struct)));
  }

  /** Leaves the descriptor to the channel that has been made for it. */
  <C extends EpollChannel> C handTo(C channel) {
    taken = true;
    return channel;
  }

  @Override
  public void close() {
    if (!taken) {
      Libc.close(fd);
    }
  }
}
