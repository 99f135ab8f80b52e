package io.hv.loop.epoll;

import io.hv.loop.driver.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** A descriptor's place in its driver. It forgets the number on closing, so never uses it after. */
abstract class EpollChannel implements Channel {
  private static final int CLOSED = -1;

  final EpollDriver driver;
  private int fd;
  private int generation;
  private int interest;
  private @Nullable Callback callback;

  EpollChannel(EpollDriver driver, int fd) {
    this.driver = driver;
    this.fd = fd;
  }

  final boolean isOpen() {
    return fd != CLOSED;
  }

  /** Returns the descriptor, or throws if it is closed. */
  final int fd() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    return fd;
  }

  /** Returns the descriptor to a caller that knows it to be open. */
  final int openFd() {
    return fd;
  }

  final long eventData() {
    return (long) generation << 32 | fd;
  }

  @Override
  public final void watch(Callback callback) {
    if (isOpen()) {
      if (this.callback == null) {
        generation = driver.add(fd, this);
      }
      this.callback = callback;
    }
  }

  @Override
  public final void interest(boolean read, boolean write) {
    int wanted = (read ? Epoll.IN : 0) | (write ? Epoll.OUT : 0);
    if (wanted == interest || !isOpen()) {
      return;
    }
    if (callback == null) {
      throw new IllegalStateException("a channel must be watched before it has an interest");
    }
    try {
      driver.epoll().change(fd, interest, wanted, eventData());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "cannot watch a socket; see fs.epoll.max_user_watches: " + e.getMessage(), e);
    }
    interest = wanted;
  }

  /** Calls back for as much of an event as is still of interest, and returns whether it did. */
  final boolean onEvent(int flags) {
    int ready = (flags & (Epoll.ERR | Epoll.HUP)) != 0 ? interest : flags & interest;
    if (ready == 0 || callback == null) {
      return false;
    }
    callback.onReady((ready & Epoll.IN) != 0, (ready & Epoll.OUT) != 0);
    return true;
  }

  /**
   * Closing takes a descriptor out of the epoll set, so that costs no call. A child process holds a
   * copy only until its exec, and the generation keeps out the events of that moment.
   */
  @Override
  public void close() {
    if (isOpen()) {
      if (callback != null) {
        driver.remove(fd);
        callback = null;
      }
      int closing = fd;
      fd = CLOSED;
      Libc.close(closing);
    }
  }
}
