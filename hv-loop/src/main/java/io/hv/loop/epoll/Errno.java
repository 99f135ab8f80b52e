package io.hv.loop.epoll;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Linux's error numbers, alike on both architectures, and the JDK's exceptions for them. */
final class Errno {
  static final int ENOENT = 2;
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int EACCES = 13;
  static final int EINVAL = 22;
  static final int ENOSYS = 38;
  static final int ENONET = 64;
  static final int EPROTO = 71;
  static final int ENOPROTOOPT = 92;
  static final int EOPNOTSUPP = 95;
  static final int EAFNOSUPPORT = 97;
  static final int EADDRINUSE = 98;
  static final int EADDRNOTAVAIL = 99;
  static final int ENETDOWN = 100;
  static final int ENETUNREACH = 101;
  static final int ECONNABORTED = 103;
  static final int ENOBUFS = 105;
  static final int ENOTCONN = 107;
  static final int ETIMEDOUT = 110;
  static final int ECONNREFUSED = 111;
  static final int EHOSTDOWN = 112;
  static final int EHOSTUNREACH = 113;
  static final int EINPROGRESS = 115;

  private Errno() {}

  /** Returns the result of a call, or throws if it is a failure. */
  static int check(int result) throws SocketException {
    if (result < 0) {
      throw new SocketException(Libc.strerror(-result));
    }
    return result;
  }

  /** Throws if the result of binding, listening or connecting is a failure. */
  static void checkSetUp(int result) throws SocketException {
    switch (-result) {
      case EADDRINUSE, EADDRNOTAVAIL, EACCES -> throw new BindException(Libc.strerror(-result));
      case ECONNREFUSED, ETIMEDOUT -> throw new ConnectException(Libc.strerror(-result));
      case EHOSTUNREACH -> throw new NoRouteToHostException(Libc.strerror(-result));
      default -> check(result);
    }
  }

  /** Returns the result of a call on a file, or throws if it is a failure. */
  static int checkFile(int result, Path path) throws IOException {
    if (result >= 0) {
      return result;
    }
    throw switch (-result) {
      case ENOENT -> new NoSuchFileException(path.toString());
      case EACCES -> new AccessDeniedException(path.toString());
      default -> new FileSystemException(path.toString(), null, Libc.strerror(-result));
    };
  }

  /** Throws if a call has failed that can do so only when someone else closed its descriptor. */
  static void require(int result, String call) {
    if (result < 0) {
      throw new IllegalStateException(call + " failed: " + Libc.strerror(-result));
    }
  }
}
