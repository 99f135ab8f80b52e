package io.hv.loop.epoll;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets any thread end a wait. It is watched edge-triggered, so each write is one event and nobody
 * has to read it; the counter has 64 bits and never fills.
 *
 * <p>Its number must not be reused while a thread is about to write to it, so whoever leaves last
 * closes it, be that the driver or a writer.
 */
final class EventFd {
  private final AtomicInteger users = new AtomicInteger(1);
  private final int fd;

  EventFd() throws IOException {
    fd = Errno.check(Libc.eventfd());
  }

  int fd() {
    return fd;
  }

  void signal() {
    int seen;
    do {
      seen = users.get();
      if (seen == 0) {
        return;
      }
    } while (!users.compareAndSet(seen, seen + 1));
    try {
      Libc.eventfdWrite(fd, 1);
    } finally {
      release();
    }
  }

  /** Gives up one use. The driver calls it once, for its own. */
  void release() {
    if (users.decrementAndGet() == 0) {
      Libc.close(fd);
    }
  }
}
