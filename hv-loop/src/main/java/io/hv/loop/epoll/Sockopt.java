package io.hv.loop.epoll;

import static io.hv.loop.epoll.Sockaddr.AF_INET;
import static io.hv.loop.epoll.Sockaddr.AF_INET6;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.SocketOption;
import java.util.Map;

/** Socket options, by the numbers of socket(7), tcp(7), ip(7) and ipv6(7). */
final class Sockopt {
  private static final int IP = 0;
  private static final int SOCKET = 1;
  private static final int TCP = 6;
  private static final int IPV6 = 41;

  private static final int SO_REUSEADDR = 2;
  private static final int SO_ERROR = 4;
  private static final int SO_LINGER = 13;
  private static final int IPV6_V6ONLY = 26;
  private static final int IPV6_MULTICAST_ALL = 29;
  private static final int IP_MULTICAST_IF = 32;
  private static final int MCAST_JOIN_GROUP = 42;
  private static final int IP_MULTICAST_ALL = 49;

  private static final int GROUP_REQ_BYTES = 136;

  private Sockopt() {}

  static void setAll(int fd, int family, Map<SocketOption<?>, Object> options)
      throws SocketException {
    for (Map.Entry<SocketOption<?>, Object> option : options.entrySet()) {
      String name = option.getKey().name();
      int value = asInt(option.getValue());
      int result = setNamed(fd, name, value);
      // An IPv6 socket carries IPv4 as well, and has each IP option twice.
      if (result == 0 && family == AF_INET6) {
        result = setIpv6Twin(fd, name, value);
      }
      if (result < 0) {
        throw new SocketException(
            "cannot set %s to %s: %s".formatted(name, option.getValue(), Libc.strerror(-result)));
      }
    }
  }

  // Not a switch on types, whose first use would add milliseconds to a start-up.
  private static int asInt(Object value) {
    if (value instanceof Boolean on) {
      return on ? 1 : 0;
    }
    return value instanceof NetworkInterface device ? device.getIndex() : (Integer) value;
  }

  private static int setNamed(int fd, String name, int value) {
    return switch (name) {
      case "SO_REUSEADDR" -> set(fd, SOCKET, SO_REUSEADDR, value);
      case "SO_BROADCAST" -> set(fd, SOCKET, 6, value);
      case "SO_SNDBUF" -> set(fd, SOCKET, 7, value);
      case "SO_RCVBUF" -> set(fd, SOCKET, 8, value);
      case "SO_KEEPALIVE" -> set(fd, SOCKET, 9, value);
      case "SO_REUSEPORT" -> set(fd, SOCKET, 15, value);
      case "TCP_NODELAY" -> set(fd, TCP, 1, value);
      case "TCP_KEEPIDLE" -> set(fd, TCP, 4, value);
      case "TCP_KEEPINTERVAL" -> set(fd, TCP, 5, value);
      case "TCP_KEEPCOUNT" -> set(fd, TCP, 6, value);
      case "IP_TOS" -> set(fd, IP, 1, value);
      // struct ip_mreqn: a group and an address, both unused here, and the interface's index.
      case "IP_MULTICAST_IF" -> set(fd, IP, IP_MULTICAST_IF, 0, 0, value);
      case "IP_MULTICAST_TTL" -> set(fd, IP, 33, value);
      case "IP_MULTICAST_LOOP" -> set(fd, IP, 34, value);
      default -> -Errno.ENOPROTOOPT;
    };
  }

  private static int setIpv6Twin(int fd, String name, int value) {
    return switch (name) {
      case "IP_TOS" -> set(fd, IPV6, 67, value);
      case "IP_MULTICAST_IF" -> set(fd, IPV6, 17, value);
      case "IP_MULTICAST_TTL" -> set(fd, IPV6, 18, value);
      case "IP_MULTICAST_LOOP" -> set(fd, IPV6, 19, value);
      default -> 0;
    };
  }

  static void reuseAddress(int fd) throws SocketException {
    Errno.check(set(fd, SOCKET, SO_REUSEADDR, 1));
  }

  static void takeIpv4Too(int fd) throws SocketException {
    Errno.check(set(fd, IPV6, IPV6_V6ONLY, 0));
  }

  /** Makes the coming close send a reset. If this fails, the close is merely an orderly one. */
  static void resetOnClose(int fd) {
    set(fd, SOCKET, SO_LINGER, 1, 0);
  }

  /** Keeps out the groups that only other sockets have joined, where the kernel is able to. */
  static void hearOwnGroupsOnly(int fd, int family) {
    set(fd, IP, IP_MULTICAST_ALL, 0);
    if (family == AF_INET6) {
      set(fd, IPV6, IPV6_MULTICAST_ALL, 0);
    }
  }

  static void join(int fd, InetAddress group, NetworkInterface on) throws SocketException {
    InetSocketAddress address = new InetSocketAddress(group, 0);
    int family = Sockaddr.familyOf(address);
    // struct group_req: the interface's index, and a sockaddr_storage at 8.
    MemorySegment request = Scratch.get().struct().fill((byte) 0);
    request.set(JAVA_INT, 0, on.getIndex());
    Sockaddr.write(address, family, request.asSlice(8));
    int level = family == AF_INET ? IP : IPV6;
    int result = Libc.setsockopt(fd, level, MCAST_JOIN_GROUP, request.address(), GROUP_REQ_BYTES);
    // EADDRINUSE means that it is a member already.
    if (result != -Errno.EADDRINUSE) {
      Errno.check(result);
    }
  }

  /** Returns and clears a socket's pending errno, which is 0 if there is none. */
  static int takeError(int fd) throws SocketException {
    Scratch scratch = Scratch.get();
    long value = scratch.struct().address();
    Errno.check(Libc.getsockopt(fd, SOCKET, SO_ERROR, value, scratch.capacityPointer()));
    return scratch.struct().get(JAVA_INT, 0);
  }

  private static int set(int fd, int level, int name, int... fields) {
    MemorySegment struct = Scratch.get().struct();
    for (int i = 0; i < fields.length; i++) {
      struct.set(JAVA_INT, 4L * i, fields[i]);
    }
    return Libc.setsockopt(fd, level, name, struct.address(), 4 * fields.length);
  }
}
