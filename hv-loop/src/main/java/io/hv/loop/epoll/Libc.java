package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The C library's functions. Safe on any thread. A failure comes back as minus its errno.
 *
 * <p>Linking costs milliseconds for each distinct signature, so one serves all. That is sound on
 * x86-64 and arm64, where the first six integers or pointers travel in registers, variadic or not,
 * and a function ignores those that it does not take.
 */
@SuppressWarnings("restricted") // Drivers has checked that the module has native access.
final class Libc {
  static final boolean ARM64 = System.getProperty("os.arch").equals("aarch64");

  // The same bits serve open, socket, accept4, epoll_create1, eventfd and timerfd_create.
  static final int NONBLOCK = 0x800;
  static final int CLOEXEC = 0x80000;

  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int SYS_STATX = ARM64 ? 291 : 332;

  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"),
              Linker.Option.firstVariadicArg(1));

  /** Spares a thread that only wakes a loop or closes a descriptor any native memory of its own. */
  private static final MemorySegment UNREAD_ERRNO =
      Arena.global().allocate(Linker.Option.captureStateLayout());

  private static final MemorySegment ACCEPT4 = find("accept4");
  private static final MemorySegment BIND = find("bind");
  private static final MemorySegment CLOSE = find("close");
  private static final MemorySegment CONNECT = find("connect");
  private static final MemorySegment EPOLL_CREATE1 = find("epoll_create1");
  private static final MemorySegment EPOLL_CTL = find("epoll_ctl");
  private static final MemorySegment EPOLL_WAIT = find("epoll_wait");
  private static final MemorySegment EVENTFD = find("eventfd");
  private static final MemorySegment EVENTFD_WRITE = find("eventfd_write");
  private static final MemorySegment GETSOCKNAME = find("getsockname");
  private static final MemorySegment GETSOCKOPT = find("getsockopt");
  private static final MemorySegment LISTEN = find("listen");
  private static final MemorySegment OPEN = find("open");
  private static final MemorySegment PREAD = find("pread");
  private static final MemorySegment RECVFROM = find("recvfrom");
  private static final MemorySegment SENDFILE = find("sendfile");
  private static final MemorySegment SENDTO = find("sendto");
  private static final MemorySegment SETSOCKOPT = find("setsockopt");
  private static final MemorySegment SHUTDOWN = find("shutdown");
  private static final MemorySegment SOCKET = find("socket");
  private static final MemorySegment STRERROR = find("strerror");
  private static final MemorySegment SYSCALL = find("syscall");
  private static final MemorySegment TIMERFD_CREATE = find("timerfd_create");
  private static final MemorySegment TIMERFD_SETTIME = find("timerfd_settime");

  private Libc() {}

  static int accept4(int fd, long address, long length) {
    return call(ACCEPT4, fd, address, length, NONBLOCK | CLOEXEC, 0, 0);
  }

  static int bind(int fd, long address, int length) {
    return call(BIND, fd, address, length, 0, 0, 0);
  }

  /** Linux frees the descriptor even when it reports an error, so this must never be retried. */
  static void close(int fd) {
    invoke(CLOSE, UNREAD_ERRNO, fd, 0, 0, 0, 0, 0);
  }

  static int connect(int fd, long address, int length) {
    return call(CONNECT, fd, address, length, 0, 0, 0);
  }

  static int epollCreate() {
    return call(EPOLL_CREATE1, CLOEXEC, 0, 0, 0, 0, 0);
  }

  static int epollCtl(int epoll, int operation, int fd, long event) {
    return call(EPOLL_CTL, epoll, operation, fd, event, 0, 0);
  }

  /** Passes EINTR on, since starting again would lengthen the wait. */
  static int epollWait(int epoll, long events, int most, int timeoutMillis) {
    return callOnce(EPOLL_WAIT, epoll, events, most, timeoutMillis, 0, 0);
  }

  static int eventfd() {
    return call(EVENTFD, 0, NONBLOCK | CLOEXEC, 0, 0, 0, 0);
  }

  /** Cannot fail on an open descriptor whose counter has room. */
  static void eventfdWrite(int fd, long value) {
    invoke(EVENTFD_WRITE, UNREAD_ERRNO, fd, value, 0, 0, 0, 0);
  }

  static int getsockname(int fd, long address, long length) {
    return call(GETSOCKNAME, fd, address, length, 0, 0, 0);
  }

  static int getsockopt(int fd, int level, int name, long value, long length) {
    return call(GETSOCKOPT, fd, level, name, value, length, 0);
  }

  static int listen(int fd, int backlog) {
    return call(LISTEN, fd, backlog, 0, 0, 0, 0);
  }

  static int open(long path, int flags) {
    return call(OPEN, path, flags | CLOEXEC, 0, 0, 0, 0);
  }

  static int pread(int fd, long buffer, int length, long position) {
    return call(PREAD, fd, buffer, length, position, 0, 0);
  }

  static int recvfrom(int fd, long buffer, int length, long address, long addressLength) {
    return call(RECVFROM, fd, buffer, length, 0, address, addressLength);
  }

  /** Has no MSG_NOSIGNAL, and relies on the JVM ignoring SIGPIPE, as the JDK's channels do. */
  static int sendfile(int socket, int file, long position, int count) {
    return call(SENDFILE, socket, file, position, count, 0, 0);
  }

  static int sendto(int fd, long buffer, int length, long address, int addressLength) {
    return call(SENDTO, fd, buffer, length, MSG_NOSIGNAL, address, addressLength);
  }

  static int setsockopt(int fd, int level, int name, long value, int length) {
    return call(SETSOCKOPT, fd, level, name, value, length, 0);
  }

  static int shutdown(int fd, int how) {
    return call(SHUTDOWN, fd, how, 0, 0, 0, 0);
  }

  static int socket(int family, int type) {
    return call(SOCKET, family, type | NONBLOCK | CLOEXEC, 0, 0, 0, 0);
  }

  /** Goes by number, because musl has had a function for it only since 1.2.5. */
  static int statx(int fd, long path, int flags, int mask, long result) {
    return call(SYSCALL, SYS_STATX, fd, path, flags, mask, result);
  }

  static String strerror(int errno) {
    long text = invoke(STRERROR, UNREAD_ERRNO, errno, 0, 0, 0, 0, 0);
    return MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  static int timerfdCreate(int clock) {
    return call(TIMERFD_CREATE, clock, NONBLOCK | CLOEXEC, 0, 0, 0, 0);
  }

  static int timerfdSettime(int fd, int flags, long value) {
    return call(TIMERFD_SETTIME, fd, flags, value, 0, 0, 0);
  }

  private static MemorySegment find(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  private static int call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
    int result;
    do {
      result = callOnce(function, a, b, c, d, e, f);
    } while (result == -Errno.EINTR);
    return result;
  }

  private static int callOnce(
      MemorySegment function, long a, long b, long c, long d, long e, long f) {
    MemorySegment errno = Scratch.get().errno();
    // The upper half of an int's register is undefined, and no count here exceeds an int.
    int result = (int) invoke(function, errno, a, b, c, d, e, f);
    return result >= 0 ? result : -errno.get(JAVA_INT, 0);
  }

  private static long invoke(
      MemorySegment function, MemorySegment errno, long a, long b, long c, long d, long e, long f) {
    try {
      return (long) CALL.invokeExact(function, errno, a, b, c, d, e, f);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable checked) {
      throw new AssertionError("a downcall throws nothing checked", checked);
    }
  }
}
