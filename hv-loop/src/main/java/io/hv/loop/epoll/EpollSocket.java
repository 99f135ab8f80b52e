package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import io.hv.loop.host.HostDriver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.util.Map;

/** A stream socket. There is one for each connection, so it keeps as little as it can. */
final class EpollSocket extends EpollChannel implements Socket {
  private static final int SHUT_WR = 1;

  private final byte[] packedPeer;

  /** For an accepted socket this starts as the listener's address, which may be the wildcard. */
  private SocketAddress local;

  EpollSocket(EpollDriver driver, int fd, SocketAddress local, byte[] packedPeer) {
    super(driver, fd);
    this.local = local;
    this.packedPeer = packedPeer;
  }

  static Socket connect(
      EpollDriver driver, SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    try (NewSocket socket = new NewSocket(address, NewSocket.STREAM)) {
      int fd = socket.fd();
      Sockopt.setAll(fd, socket.family(), options);
      Scratch scratch = Scratch.get();
      int length = Sockaddr.write(address, socket.family(), scratch.struct());
      int result = Libc.connect(fd, scratch.struct().address(), length);
      // EAGAIN is a failure here: a Unix domain listener's backlog is full, and nothing goes on.
      if (result != -Errno.EINPROGRESS) {
        Errno.checkSetUp(result);
      }
      scratch.length().set(JAVA_INT, 0, length);
      byte[] peer = Sockaddr.pack(scratch);
      return socket.handTo(new EpollSocket(driver, fd, Sockaddr.localOf(fd), peer));
    }
  }

  @Override
  public void finishConnect() throws IOException {
    Errno.checkSetUp(-Sockopt.takeError(fd()));
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int room = into.remaining();
    int result = Libc.recvfrom(fd(), driver.addressOf(into), room, 0, 0);
    return result == 0 && room > 0 ? -1 : advance(into, result);
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    return advance(from, Libc.sendto(fd(), driver.addressOf(from), from.remaining(), 0, 0));
  }

  private static int advance(ByteBuffer buffer, int result) throws IOException {
    if (result == -Errno.EAGAIN) {
      return 0;
    }
    buffer.position(buffer.position() + Errno.check(result));
    return result;
  }

  @Override
  public long sendFile(FileHandle file, long position, long count) throws IOException {
    if (count == 0) {
      return 0;
    }
    if (!(file instanceof NativeFile source)) {
      return driver.copy(file, position, count, this);
    }
    MemorySegment offset = Scratch.get().struct();
    offset.set(JAVA_LONG, 0, position);
    int most = Math.clamp(count, 0, Integer.MAX_VALUE);
    int result = Libc.sendfile(fd(), source.fd(), offset.address(), most);
    return switch (-result) {
      case 0 -> -1;
      case Errno.EAGAIN -> 0;
      // The file system cannot splice.
      case Errno.EINVAL, Errno.ENOSYS -> driver.copy(file, position, count, this);
      default -> Errno.check(result);
    };
  }

  @Override
  public void shutdownOutput() throws IOException {
    int result = Libc.shutdown(fd(), SHUT_WR);
    // The peer has reset the connection, which the next read reports.
    if (result != -Errno.ENOTCONN) {
      Errno.check(result);
    }
  }

  @Override
  public void reset() {
    if (isOpen()) {
      Sockopt.resetOnClose(openFd());
      close();
    }
  }

  /** The lock keeps the number from being reused while another thread asks for the address. */
  @Override
  public synchronized void close() {
    super.close();
  }

  @Override
  public synchronized SocketAddress localAddress() {
    if (isOpen() && HostDriver.isWildcard(local)) {
      local = Sockaddr.localOf(openFd());
    }
    return local;
  }

  @Override
  public SocketAddress remoteAddress() {
    return Sockaddr.unpack(packedPeer);
  }
}
