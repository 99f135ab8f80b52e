package io.hv.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Plays the part of a loop for the tests of a driver. All waiting goes through {@link #poll}. */
abstract class DriverFixture {
  static final long PATIENCE_NANOS = SECONDS.toNanos(60);

  Driver driver;
  private final Map<Channel, Calls> calls = new HashMap<>();
  private final List<Driver> drivers = new ArrayList<>();

  /** Opens a driver. All those of one test are on the same host. */
  abstract Driver open();

  /** Polls, and returns when a loop on that driver would start its next turn. */
  void poll(Driver polled, long deadlineNanos) {
    polled.poll(deadlineNanos);
  }

  /** Returns an address of the drivers' host. */
  InetAddress host() throws IOException {
    return InetAddress.getLoopbackAddress();
  }

  @BeforeEach
  final void openDriver() {
    driver = anotherDriver();
  }

  @AfterEach
  final void closeDrivers() {
    drivers.forEach(Driver::close);
  }

  final Driver anotherDriver() {
    drivers.add(open());
    return drivers.getLast();
  }

  /** Counts a channel's callbacks. */
  static final class Calls implements Channel.Callback {
    int readable;
    int writable;
    Runnable then = () -> {};

    @Override
    public void onReady(boolean canRead, boolean canWrite) {
      readable += canRead ? 1 : 0;
      writable += canWrite ? 1 : 0;
      then.run();
    }
  }

  /** The two ends of a connection, both watched and without interest. */
  record Pair(Socket client, Socket server) {}

  final <C extends Channel> C watched(C channel) {
    calls.put(channel, new Calls());
    channel.watch(calls(channel));
    return channel;
  }

  final Calls calls(Channel channel) {
    return calls.get(channel);
  }

  final void runUntil(BooleanSupplier done) {
    long limit = driver.nanoTime() + PATIENCE_NANOS;
    while (!done.getAsBoolean()) {
      poll(driver, limit);
      assertThat(driver.nanoTime()).as("the time at which to give up").isLessThan(limit);
      driver.dispatch();
    }
  }

  /** Runs turns until the deadline, and returns how many there were. */
  final int runUntil(long deadlineNanos) {
    int turns = 0;
    for (; driver.nanoTime() < deadlineNanos; turns++) {
      poll(driver, deadlineNanos);
      driver.dispatch();
    }
    return turns;
  }

  /** Runs for long enough to show a callback that should not come, and returns the turns. */
  final int runBriefly() {
    return runUntil(driver.nanoTime() + MILLISECONDS.toNanos(20));
  }

  final void awaitReadable(Channel channel) {
    Calls seen = calls(channel);
    int before = seen.readable;
    channel.interest(true, false);
    runUntil(() -> seen.readable > before);
    channel.interest(false, false);
  }

  final void awaitWritable(Channel channel) {
    Calls seen = calls(channel);
    int before = seen.writable;
    channel.interest(false, true);
    runUntil(() -> seen.writable > before);
    channel.interest(false, false);
  }

  final InetSocketAddress anyPort() throws IOException {
    return new InetSocketAddress(host(), 0);
  }

  final Listener listen() throws IOException {
    return watched(driver.listen(anyPort(), Map.of()));
  }

  final Socket connect(SocketAddress address) throws IOException {
    Socket socket = watched(driver.connect(address, Map.of()));
    awaitWritable(socket);
    socket.finishConnect();
    return socket;
  }

  final Socket accept(Listener listener) throws IOException {
    awaitReadable(listener);
    return watched(listener.accept(driver));
  }

  final Pair pair(Listener listener) throws IOException {
    return new Pair(connect(listener.localAddress()), accept(listener));
  }

  final Pair pair() throws IOException {
    try (Listener listener = listen()) {
      return pair(listener);
    }
  }

  final ByteBuffer empty() {
    return driver.ioBuffer().clear();
  }

  final ByteBuffer holding(String text) {
    return empty().put(text.getBytes(UTF_8)).flip();
  }

  /** Returns what lies before the I/O buffer's position. */
  final byte[] received() {
    byte[] bytes = new byte[driver.ioBuffer().position()];
    driver.ioBuffer().get(0, bytes);
    return bytes;
  }

  final void write(Socket socket, String text) throws IOException {
    assertThat(socket.write(holding(text))).isEqualTo(text.length());
  }

  /** Reads until it has that many bytes, or input ends. */
  final byte[] readBytes(Socket socket, long count) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    while (all.size() < count) {
      int read = socket.read(empty());
      if (read < 0) {
        break;
      }
      all.write(received());
      if (read == 0) {
        awaitReadable(socket);
      }
    }
    return all.toByteArray();
  }

  final String read(Socket socket, int count) throws IOException {
    return new String(readBytes(socket, count), UTF_8);
  }

  final String readToEnd(Socket socket) throws IOException {
    return read(socket, Integer.MAX_VALUE);
  }
}
