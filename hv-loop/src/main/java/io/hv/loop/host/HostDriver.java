package io.hv.loop.host;

import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.driver.SocketKind;
import io.hv.time.TimeStamp;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The part of a real driver that does not depend on how it waits. */
public abstract class HostDriver implements Driver {
  /** The most channels that one dispatch calls back. */
  protected static final int BATCH = 256;

  // Shared, so that a late use of the buffer throws instead of touching freed memory.
  private final Arena arena = Arena.ofShared();
  private final ByteBuffer ioBuffer = arena.allocate(IO_BUFFER_BYTES, 64).asByteBuffer();

  protected HostDriver() {
    WarmUp.start();
  }

  /** Keeps the contract of {@link #listen}, given a checked address and options. */
  protected abstract Listener openListener(
      SocketAddress address, Map<SocketOption<?>, Object> options) throws IOException;

  /** Keeps the contract of {@link #connect}, given a checked address and options. */
  protected abstract Socket openSocket(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException;

  /** Keeps the contract of {@link #bind}, given a checked address and options. */
  protected abstract DatagramSocket openDatagramSocket(
      InetSocketAddress address, Map<SocketOption<?>, Object> options) throws IOException;

  /** Closes the watched channels and the driver's own descriptors. Called once. */
  protected abstract void closeDescriptors();

  /** Returns the native memory that lives as long as the driver. */
  protected final Arena arena() {
    return arena;
  }

  /** Returns whether it has not yet been closed. */
  public final boolean isOpen() {
    return arena.scope().isAlive();
  }

  /** Throws if it has been closed. */
  protected final void requireOpen() {
    if (!isOpen()) {
      throw new IllegalStateException("the " + name() + " driver is closed");
    }
  }

  @Override
  public final long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public final TimeStamp now() {
    return TimeStamp.now();
  }

  @Override
  public final RandomGenerator random() {
    return Randomness.SOURCE;
  }

  @Override
  public final ByteBuffer ioBuffer() {
    return ioBuffer;
  }

  @Override
  public final Listener listen(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    Map<SocketOption<?>, Object> checked = SocketKind.ofStream(address).check(options);
    WarmUp.await();
    if (address instanceof UnixDomainSocketAddress unix) {
      SocketFile.deleteIfStale(unix);
    }
    return openListener(resolved(address), checked);
  }

  @Override
  public final Socket connect(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    Map<SocketOption<?>, Object> checked = SocketKind.ofStream(address).check(options);
    // Given the wildcard, the JDK would block to look up this machine's name.
    if (resolved(address) instanceof InetSocketAddress inet && isWildcard(inet)) {
      return openSocket(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), inet.getPort()), checked);
    }
    return openSocket(address, checked);
  }

  @Override
  public final DatagramSocket bind(InetSocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return openDatagramSocket(resolved(address), SocketKind.UDP.check(options));
  }

  @Override
  public final List<InetAddress> resolve(String host) throws IOException {
    return List.of(InetAddress.getAllByName(host));
  }

  @Override
  public final void offload(Runnable work) {
    Thread.ofVirtual().name("hv-offload").start(work);
  }

  @Override
  public final void close() {
    if (isOpen()) {
      try (arena) {
        closeDescriptors();
      }
    }
  }

  /** Keeps the contract of {@link Socket#sendFile} where the system cannot send the file itself. */
  public final long copy(FileHandle file, long position, long count, Socket to) throws IOException {
    ioBuffer.clear().limit((int) Math.min(count, IO_BUFFER_BYTES));
    return file.read(ioBuffer, position) < 0 ? -1 : to.write(ioBuffer.flip());
  }

  /** Returns whether an address stands for all of this machine's. */
  public static boolean isWildcard(SocketAddress address) {
    return address instanceof InetSocketAddress inet && inet.getAddress().isAnyLocalAddress();
  }

  /** Returns the address, or throws as the JDK's channels do if a socket cannot use it. */
  public static <A extends SocketAddress> A resolved(A address) {
    if (address instanceof InetSocketAddress inet) {
      if (inet.isUnresolved()) {
        throw new UnresolvedAddressException();
      }
    } else if (!(address instanceof UnixDomainSocketAddress)) {
      throw new UnsupportedAddressTypeException();
    }
    return address;
  }

  /** Made on first use, since it loads the security providers. */
  static final class Randomness {
    static final SecureRandom SOURCE = new SecureRandom();

    private Randomness() {}
  }
}
