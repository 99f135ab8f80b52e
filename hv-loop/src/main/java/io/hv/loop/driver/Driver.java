package io.hv.loop.driver;

import io.hv.time.TimeSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/**
 * One loop's way to the world. Methods belong to the loop's thread unless they say otherwise; the
 * clocks are safe on any.
 *
 * <p>Addresses are resolved {@link InetSocketAddress}es or, for streams, {@link
 * java.net.UnixDomainSocketAddress}es. Failures have the types that the JDK's channels use, such as
 * {@link java.net.BindException} and {@link java.net.ConnectException}. An option that the kind of
 * socket does not have throws {@link UnsupportedOperationException}.
 */
public interface Driver extends TimeSource, AutoCloseable {
  /** The deadline of a poll that only looks. */
  long NO_WAIT = Long.MIN_VALUE;

  /** The deadline of a poll that waits until I/O is ready or it is woken. */
  long FOREVER = Long.MAX_VALUE;

  /** The capacity of {@link #ioBuffer}. */
  int IO_BUFFER_BYTES = 256 * 1024;

  /** Returns {@code epoll}, {@code nio} or {@code simulated}. Any thread. */
  String name();

  /** Returns secure random numbers, or seeded ones in a simulation. Any thread. */
  RandomGenerator random();

  /** Returns the one buffer that this driver's channels read into and write from. */
  ByteBuffer ioBuffer();

  /**
   * Waits until a channel is ready, {@link #wake} is called, or {@link #nanoTime} reaches the
   * deadline. It may return early, but an interrupt flag does not make it do so again and again.
   *
   * <p>A simulated driver notes the deadline and returns at once. A poll is the last step of a
   * turn, so its wait is the time until the simulation starts the next one.
   */
  void poll(long deadlineNanos);

  /**
   * Calls back the channels that the last poll found ready, at most a few hundred and in fair
   * rotation, leaving out those that have since been closed or have lost that interest.
   *
   * @return whether it called any
   */
  boolean dispatch();

  /** Ends the present poll, or else the next. Any thread; harmless during and after close. */
  void wake();

  /**
   * Binds and listens, with SO_REUSEADDR where that is safe and the longest backlog that the system
   * allows. The wildcard address takes IPv4 and IPv6. Any thread.
   *
   * @param options hold for every accepted socket
   */
  Listener listen(SocketAddress address, Map<SocketOption<?>, Object> options) throws IOException;

  /**
   * Starts to connect. Once the socket is writable, {@link Socket#finishConnect} has the result; a
   * failure that the system sees at once is thrown here. The wildcard address means loopback.
   */
  Socket connect(SocketAddress address, Map<SocketOption<?>, Object> options) throws IOException;

  /** Binds a datagram socket. Any thread. */
  DatagramSocket bind(InetSocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException;

  /**
   * Looks up a name or parses a literal. It can block, so it belongs on any thread but a loop's.
   */
  List<InetAddress> resolve(String host) throws IOException;

  /** Opens a regular file for reading, and refuses anything else without blocking. Any thread. */
  FileHandle openFile(Path path) throws IOException;

  /** Runs work that may block on a thread of its own. Any thread. */
  void offload(Runnable work);

  /**
   * Returns whether time is simulated, so that a thread must wait through {@link #simulateWait}.
   */
  default boolean isSimulated() {
    return false;
  }

  /**
   * Lets a simulation run on until {@code done} holds or the timeout has passed on its clock. It is
   * called outside any turn, by the test's thread or by offloaded work.
   *
   * @param timeoutNanos {@link #FOREVER} for none
   */
  default void simulateWait(BooleanSupplier done, long timeoutNanos) {
    throw new UnsupportedOperationException("the " + name() + " driver runs on real time");
  }

  /** Closes every channel that is being watched and frees what the driver holds. */
  @Override
  void close();
}
