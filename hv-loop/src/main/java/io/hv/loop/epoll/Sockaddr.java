package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.util.Arrays;

/**
 * Converts between Java's addresses and the kernel's, by way of a packed form that is cheap to
 * keep.
 *
 * <pre>
 *               kernel                                  packed
 * sockaddr_in   family:2 port:2 ip:4 zero:8             family:1 port:2 ip:4
 * sockaddr_in6  family:2 port:2 flow:4 ip:16 scope:4    family:1 port:2 ip:16 scope:4
 * sockaddr_un   family:2 path:108                       family:1 path
 * </pre>
 *
 * An IPv4 address that is mapped into IPv6 is packed as IPv4.
 */
final class Sockaddr {
  static final int AF_UNIX = 1;
  static final int AF_INET = 2;
  static final int AF_INET6 = 10;

  private static final int IN_BYTES = 16;
  private static final int IN6_BYTES = 28;
  private static final int MAX_PATH_BYTES = 107;
  private static final int MAPPED_MARK = Integer.reverseBytes(0xFFFF);

  private Sockaddr() {}

  static int familyOf(SocketAddress address) {
    if (address instanceof InetSocketAddress inet) {
      return inet.getAddress() instanceof Inet4Address ? AF_INET : AF_INET6;
    }
    return AF_UNIX;
  }

  /** Writes an address as a socket of the given family wants it, and returns its length. */
  static int write(SocketAddress address, int socketFamily, MemorySegment to)
      throws SocketException {
    if (!(address instanceof InetSocketAddress inet)) {
      return writeUnix((UnixDomainSocketAddress) address, to);
    }
    byte[] ip = inet.getAddress().getAddress();
    to.asSlice(0, IN6_BYTES).fill((byte) 0);
    to.set(JAVA_SHORT, 2, Short.reverseBytes((short) inet.getPort()));
    if (socketFamily == AF_INET && ip.length == 4) {
      to.set(JAVA_SHORT, 0, (short) AF_INET);
      MemorySegment.copy(ip, 0, to, JAVA_BYTE, 4, 4);
      return IN_BYTES;
    }
    to.set(JAVA_SHORT, 0, (short) AF_INET6);
    MemorySegment.copy(ip, 0, to, JAVA_BYTE, 24 - ip.length, ip.length);
    if (inet.getAddress() instanceof Inet6Address six) {
      to.set(JAVA_INT, 24, six.getScopeId());
    } else if (!inet.getAddress().isAnyLocalAddress()) {
      to.set(JAVA_INT, 16, MAPPED_MARK);
    }
    return IN6_BYTES;
  }

  private static int writeUnix(UnixDomainSocketAddress address, MemorySegment to)
      throws SocketException {
    byte[] path = address.getPath().toString().getBytes(NativeFile.NAME_CHARSET);
    if (path.length == 0 || path.length > MAX_PATH_BYTES) {
      throw new SocketException(
          "the path of a Unix domain socket must have 1 to %d bytes, not %d"
              .formatted(MAX_PATH_BYTES, path.length));
    }
    to.set(JAVA_SHORT, 0, (short) AF_UNIX);
    MemorySegment.copy(path, 0, to, JAVA_BYTE, 2, path.length);
    to.set(JAVA_BYTE, 2L + path.length, (byte) 0);
    return path.length + 3;
  }

  /** Packs the address that a call has just left in the scratch memory. */
  static byte[] pack(Scratch scratch) {
    MemorySegment from = scratch.struct();
    return switch (from.get(JAVA_SHORT, 0)) {
      case AF_INET -> packInet(from, AF_INET, 4, 4);
      case AF_INET6 ->
          isMapped(from) ? packInet(from, AF_INET, 20, 4) : packInet(from, AF_INET6, 8, 20);
      default -> packUnix(from, scratch.length().get(JAVA_INT, 0));
    };
  }

  private static boolean isMapped(MemorySegment in6) {
    return in6.get(JAVA_INT, 16) == MAPPED_MARK
        && in6.get(JAVA_INT, 12) == 0
        && in6.get(JAVA_INT, 8) == 0;
  }

  private static byte[] packInet(MemorySegment from, int family, int offset, int length) {
    byte[] packed = new byte[3 + length];
    packed[0] = (byte) family;
    MemorySegment.copy(from, JAVA_BYTE, 2, packed, 1, 2);
    MemorySegment.copy(from, JAVA_BYTE, offset, packed, 3, length);
    return packed;
  }

  /** A socket that is unnamed, or has an abstract name, gets an empty path. */
  private static byte[] packUnix(MemorySegment from, int length) {
    int end = 2;
    while (end < length && from.get(JAVA_BYTE, end) != 0) {
      end++;
    }
    byte[] packed = new byte[end - 1];
    packed[0] = AF_UNIX;
    MemorySegment.copy(from, JAVA_BYTE, 2, packed, 1, end - 2);
    return packed;
  }

  static SocketAddress unpack(byte[] packed) {
    return packed[0] == AF_UNIX ? unpackUnix(packed) : unpackInet(packed);
  }

  static InetSocketAddress unpackInet(byte[] packed) {
    ByteBuffer fields = ByteBuffer.wrap(packed);
    boolean six = packed[0] == AF_INET6;
    byte[] ip = Arrays.copyOfRange(packed, 3, six ? 19 : 7);
    int scope = six ? Integer.reverseBytes(fields.getInt(19)) : 0;
    try {
      return new InetSocketAddress(
          scope == 0 ? InetAddress.getByAddress(ip) : Inet6Address.getByAddress(null, ip, scope),
          fields.getChar(1));
    } catch (UnknownHostException e) {
      throw new AssertionError("an address has 4 or 16 bytes", e);
    }
  }

  private static SocketAddress unpackUnix(byte[] packed) {
    try {
      return UnixDomainSocketAddress.of(
          new String(packed, 1, packed.length - 1, NativeFile.NAME_CHARSET));
    } catch (InvalidPathException _) {
      // A peer chooses its own name, which this locale may be unable to spell.
      return UnixDomainSocketAddress.of("");
    }
  }

  /** Returns the address to which a socket is bound. */
  static SocketAddress localOf(int fd) {
    Scratch scratch = Scratch.get();
    Errno.require(
        Libc.getsockname(fd, scratch.struct().address(), scratch.capacityPointer()), "getsockname");
    return unpack(pack(scratch));
  }
}
