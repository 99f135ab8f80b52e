package io.hv.bench.http;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Child;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The least that a Java server on epoll could do: one receive and one send, and no parsing. It
 * takes the length of a connection's first request, and from then on only counts bytes.
 */
@SuppressWarnings("restricted")
final class LimitHttp {
  // Every argument of these functions travels in an integer register, so one shape calls them all.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MemorySegment WAIT = function("epoll_wait");
  private static final MemorySegment RECV = function("recv");
  private static final MemorySegment SEND = function("send");
  private static final boolean PACKED = System.getProperty("os.arch").equals("amd64");
  private static final long EVENT_BYTES = PACKED ? 12 : 16;
  private static final long EVENT_DATA = PACKED ? 4 : 8;
  private static final int EVENTS = 1024;
  private static final int INPUT_BYTES = 65_536;
  private static final int SHORTEST_REQUEST = 16;
  private static final int DESCRIPTORS = 65_536;
  private static final int AF_INET = 2;
  private static final int SOCK_STREAM = 1;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_NODELAY = 1;
  private static final int EPOLL_CTL_ADD = 1;
  private static final int EPOLLIN = 1;
  private static final int MSG_NOSIGNAL = 0x4000;

  private final Arena arena = Arena.global();
  private final String reply =
      "HTTP/1.1 200 OK\r\nDate: %s\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s"
          .formatted(Plaintext.date(), Plaintext.TYPE, Plaintext.BYTES.length, Plaintext.TEXT);
  private final MemorySegment replies =
      arena.allocateFrom(reply.repeat(INPUT_BYTES / SHORTEST_REQUEST));
  private final MemorySegment input = arena.allocate(INPUT_BYTES);
  private final MemorySegment events = arena.allocate(EVENTS * EVENT_BYTES, 8);
  private final MemorySegment event = arena.allocate(EVENT_BYTES, 8);
  private final int[] requestBytes = new int[DESCRIPTORS];
  private final int[] unanswered = new int[DESCRIPTORS];
  private final int epoll = checked("epoll_create1", 0, 0, 0, 0);
  private final int listener = checked("socket", AF_INET, SOCK_STREAM, 0, 0);

  static void main(String[] args) throws Throwable {
    LimitHttp server = new LimitHttp();
    int port = server.listen();
    Thread.ofPlatform().daemon().start(() -> Child.serve(port));
    while (true) {
      server.turn();
    }
  }

  private int listen() throws Throwable {
    // Accepted sockets inherit the option.
    MethodHandle setOption =
        Linker.nativeLinker()
            .downcallHandle(
                function("setsockopt"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_INT));
    long on = arena.allocateFrom(JAVA_INT, 1).address();
    if ((int) setOption.invokeExact(listener, IPPROTO_TCP, TCP_NODELAY, on, 4) < 0) {
      throw new IllegalStateException("setsockopt failed");
    }
    MemorySegment address = arena.allocate(16, 4);
    address.set(JAVA_SHORT, 0, (short) AF_INET);
    MemorySegment.copy(new byte[] {127, 0, 0, 1}, 0, address, JAVA_BYTE, 4, 4);
    checked("bind", listener, address.address(), 16, 0);
    checked("listen", listener, 4096, 0, 0);
    checked(
        "getsockname", listener, address.address(), arena.allocateFrom(JAVA_INT, 16).address(), 0);
    watch(listener);
    return Short.toUnsignedInt(Short.reverseBytes(address.get(JAVA_SHORT, 2)));
  }

  private void turn() {
    int ready = call(WAIT, epoll, events.address(), EVENTS, -1);
    for (int i = 0; i < ready; i++) {
      int socket = events.get(JAVA_INT, i * EVENT_BYTES + EVENT_DATA);
      if (socket == listener) {
        watch(checked("accept", listener, 0, 0, 0));
      } else {
        answer(socket);
      }
    }
  }

  // Sockets stay blocking: a receive follows readiness, and a send is never short.
  private void answer(int socket) {
    int received = call(RECV, socket, input.address(), INPUT_BYTES, 0);
    if (received <= 0) {
      checked("close", socket, 0, 0, 0);
      return;
    }
    if (requestBytes[socket] == 0) {
      String first = new String(input.asSlice(0, received).toArray(JAVA_BYTE), US_ASCII);
      requestBytes[socket] = first.indexOf("\r\n\r\n") + 4;
    }
    int bytes = unanswered[socket] + received;
    unanswered[socket] = bytes % requestBytes[socket];
    long requests = bytes / requestBytes[socket];
    call(SEND, socket, replies.address(), requests * reply.length(), MSG_NOSIGNAL);
  }

  private void watch(int socket) {
    requestBytes[socket] = 0;
    unanswered[socket] = 0;
    event.set(JAVA_INT, 0, EPOLLIN);
    event.set(JAVA_INT, EVENT_DATA, socket);
    checked("epoll_ctl", epoll, EPOLL_CTL_ADD, socket, event.address());
  }

  private static int checked(String name, long a, long b, long c, long d) {
    int result = call(function(name), a, b, c, d);
    if (result < 0) {
      throw new IllegalStateException(name + " failed");
    }
    return result;
  }

  private static int call(MemorySegment function, long a, long b, long c, long d) {
    try {
      return (int) CALL.invokeExact(function, a, b, c, d);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }
}
