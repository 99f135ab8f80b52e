package io.hv.loop.epoll;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.host.SocketFile;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A listening socket. TCP sockets inherit its options, so accepting one is a single call. */
final class EpollListener extends EpollChannel implements Listener {
  private final SocketAddress local;
  private final @Nullable SocketFile file;
  private final Map<SocketOption<?>, Object> options;

  private EpollListener(EpollDriver driver, int fd, Map<SocketOption<?>, Object> options)
      throws IOException {
    super(driver, fd);
    this.local = Sockaddr.localOf(fd);
    this.file = SocketFile.of(local);
    this.options = options;
  }

  static Listener open(
      EpollDriver driver, SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    try (NewSocket socket = new NewSocket(address, NewSocket.STREAM)) {
      Sockopt.reuseAddress(socket.fd());
      Sockopt.setAll(socket.fd(), socket.family(), options);
      socket.bind(address);
      // The kernel cuts the backlog down to net.core.somaxconn.
      Errno.checkSetUp(Libc.listen(socket.fd(), Integer.MAX_VALUE));
      return socket.handTo(new EpollListener(driver, socket.fd(), options));
    }
  }

  @Override
  public @Nullable Socket accept(Driver target) throws IOException {
    EpollDriver owner = (EpollDriver) target;
    Scratch scratch = Scratch.get();
    int result;
    do {
      result = Libc.accept4(fd(), scratch.struct().address(), scratch.capacityPointer());
    } while (failedWhileWaiting(-result));
    if (result == -Errno.EAGAIN) {
      return null;
    }
    Socket socket = new EpollSocket(owner, Errno.check(result), local, Sockaddr.pack(scratch));
    if (file != null) {
      try {
        // Unix domain sockets inherit nothing.
        Sockopt.setAll(result, Sockaddr.AF_UNIX, options);
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    }
    return socket;
  }

  /** These are the errors that accept(2) passes on from the new connection, which is then gone. */
  private static boolean failedWhileWaiting(int errno) {
    return switch (errno) {
      case Errno.ECONNABORTED,
          Errno.ETIMEDOUT,
          Errno.ENETDOWN,
          Errno.EPROTO,
          Errno.ENOPROTOOPT,
          Errno.EHOSTDOWN,
          Errno.ENONET,
          Errno.EHOSTUNREACH,
          Errno.EOPNOTSUPP,
          Errno.ENETUNREACH ->
          true;
      default -> false;
    };
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }

  @Override
  public void close() {
    if (file != null && isOpen()) {
      file.delete();
    }
    super.close();
  }
}
