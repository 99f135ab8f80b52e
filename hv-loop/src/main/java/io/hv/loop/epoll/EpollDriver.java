package io.hv.loop.epoll;

import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.host.HostDriver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Waits with epoll. Channels are level-triggered, and the kernel rotates those that stay ready.
 *
 * <p>An event's data is a channel's descriptor and generation, so that an event which was taken
 * before a close never reaches the next owner of that number.
 */
public final class EpollDriver extends HostDriver {
  // Their lower halves are negative, as no descriptor is.
  private static final long WAKE_DATA = -1;
  private static final long TIMER_DATA = -2;

  private final long ioAddress = MemorySegment.ofBuffer(ioBuffer()).address();
  private final Epoll epoll;
  private final EventFd waker;
  private final TimerFd timer;
  private @Nullable EpollChannel[] byDescriptor = new EpollChannel[64];
  private int generations;
  private int eventCount;

  private EpollDriver() throws IOException {
    Epoll newEpoll = null;
    EventFd newWaker = null;
    TimerFd newTimer = null;
    try {
      epoll = newEpoll = new Epoll(arena(), BATCH);
      waker = newWaker = new EventFd();
      timer = newTimer = new TimerFd();
      epoll.change(waker.fd(), 0, Epoll.IN | Epoll.EDGE_TRIGGERED, WAKE_DATA);
      epoll.change(timer.fd(), 0, Epoll.IN | Epoll.EDGE_TRIGGERED, TIMER_DATA);
    } catch (IOException e) {
      close(newEpoll, newWaker, newTimer);
      arena().close();
      throw e;
    }
  }

  /** Opens one. The caller has checked the platform, and that this module has native access. */
  public static Driver open() throws IOException {
    return new EpollDriver();
  }

  @Override
  public String name() {
    return "epoll";
  }

  @Override
  public void poll(long deadlineNanos) {
    requireOpen();
    eventCount = epoll.await(deadlineNanos != NO_WAIT && timer.fireBy(deadlineNanos));
    for (int i = 0; i < eventCount; i++) {
      if (epoll.data(i) == TIMER_DATA) {
        timer.fired();
      }
    }
  }

  @Override
  public boolean dispatch() {
    boolean called = false;
    // The count is read each time round, because a callback that closes the driver clears it.
    for (int i = 0; i < eventCount; i++) {
      long data = epoll.data(i);
      int fd = (int) data;
      EpollChannel channel = fd < 0 ? null : byDescriptor[fd];
      if (channel != null && channel.eventData() == data) {
        called |= channel.onEvent(epoll.flags(i));
      }
    }
    eventCount = 0;
    return called;
  }

  @Override
  public void wake() {
    waker.signal();
  }

  @Override
  public FileHandle openFile(Path path) throws IOException {
    return NativeFile.canName(path) ? NativeFile.open(path) : ChannelFile.open(path);
  }

  @Override
  protected Listener openListener(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return EpollListener.open(this, address, options);
  }

  @Override
  protected Socket openSocket(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return EpollSocket.connect(this, address, options);
  }

  @Override
  protected DatagramSocket openDatagramSocket(
      InetSocketAddress address, Map<SocketOption<?>, Object> options) throws IOException {
    return EpollDatagramSocket.open(this, address, options);
  }

  @Override
  protected void closeDescriptors() {
    eventCount = 0;
    for (EpollChannel channel : byDescriptor) {
      if (channel != null) {
        channel.close();
      }
    }
    close(epoll, waker, timer);
  }

  private static void close(
      @Nullable Epoll epoll, @Nullable EventFd waker, @Nullable TimerFd timer) {
    if (epoll != null) {
      epoll.close();
    }
    if (waker != null) {
      waker.release();
    }
    if (timer != null) {
      timer.close();
    }
  }

  Epoll epoll() {
    return epoll;
  }

  /** Enters a channel in the table, and returns its generation. */
  int add(int fd, EpollChannel channel) {
    requireOpen();
    if (fd >= byDescriptor.length) {
      byDescriptor = Arrays.copyOf(byDescriptor, Math.max(fd + 1, 2 * byDescriptor.length));
    }
    byDescriptor[fd] = channel;
    return ++generations;
  }

  void remove(int fd) {
    byDescriptor[fd] = null;
  }

  /**
   * Returns the address of the I/O buffer's position, having checked that the kernel may use it.
   */
  @SuppressWarnings("ReferenceEquality") // Another buffer with equal bytes lies elsewhere.
  long addressOf(ByteBuffer buffer) throws ClosedChannelException {
    if (buffer != ioBuffer()) {
      throw new IllegalArgumentException("a channel can use only its own driver's ioBuffer()");
    }
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    return ioAddress + buffer.position();
  }
}
