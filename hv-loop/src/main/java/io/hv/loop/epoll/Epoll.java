package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An epoll instance, and the events of its last wait. */
final class Epoll {
  static final int IN = 0x1;
  static final int OUT = 0x4;
  static final int ERR = 0x8;
  static final int HUP = 0x10;
  static final int EDGE_TRIGGERED = 1 << 31;

  private static final int ADD = 1;
  private static final int DEL = 2;
  private static final int MOD = 3;

  // struct epoll_event is packed on x86-64 alone.
  private static final long EVENT_BYTES = Libc.ARM64 ? 16 : 12;
  private static final long DATA_OFFSET = Libc.ARM64 ? 8 : 4;

  private final int capacity;
  private final MemorySegment events;
  private final int fd;

  Epoll(Arena arena, int capacity) throws IOException {
    this.capacity = capacity;
    this.events = arena.allocate(capacity * EVENT_BYTES, 8);
    this.fd = Errno.check(Libc.epollCreate());
  }

  /**
   * Changes what a descriptor is watched for. With no flags it leaves the set, since epoll would
   * otherwise go on reporting hang-ups and errors.
   */
  void change(int target, int oldFlags, int newFlags, long data) throws IOException {
    MemorySegment event = Scratch.get().struct();
    event.set(JAVA_INT, 0, newFlags);
    event.set(JAVA_LONG_UNALIGNED, DATA_OFFSET, data);
    int operation = oldFlags == 0 ? ADD : newFlags == 0 ? DEL : MOD;
    Errno.check(Libc.epollCtl(fd, operation, target, event.address()));
  }

  /** Returns how many events there are. A signal ends a wait with none. */
  int await(boolean block) {
    int count = Libc.epollWait(fd, events.address(), capacity, block ? -1 : 0);
    if (count == -Errno.EINTR) {
      return 0;
    }
    Errno.require(count, "epoll_wait");
    return count;
  }

  int flags(int index) {
    return events.get(JAVA_INT, index * EVENT_BYTES);
  }

  long data(int index) {
    return events.get(JAVA_LONG_UNALIGNED, index * EVENT_BYTES + DATA_OFFSET);
  }

  void close() {
    Libc.close(fd);
  }
}
