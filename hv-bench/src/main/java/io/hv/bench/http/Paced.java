package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.load.Dialogue;
import io.hv.bench.timers.Lateness;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Sends 20,000 requests a second in turn over 64 connections. Each goes when it is due, whether or
 * not earlier ones are answered, and is timed from then: a stall counts for all that it delays.
 */
final class Paced implements AutoCloseable {
  static final String RATE = "20,000 requests a second";
  private static final long PERIOD_NANOS = 50_000;
  private static final int CONNECTIONS = 64;

  private final Selector selector = Selector.open();
  private final List<SocketChannel> channels = new ArrayList<>();
  private final ByteBuffer request = ByteBuffer.wrap(Call.PLAINTEXT.request().getBytes(US_ASCII));
  private final ByteBuffer input = ByteBuffer.allocateDirect(65_536);
  private final long[] received = new long[CONNECTIONS];
  private final long[] latencies;
  private final byte[] reply;
  private int answered;
  private long start;

  private Paced(int replyBytes, Duration length) throws IOException {
    latencies = new long[(int) Math.ceilDiv(length.toNanos(), PERIOD_NANOS)];
    // Zero stands for any byte: the middle of the head differs among servers, and with the date.
    reply = new byte[replyBytes];
    ByteBuffer.wrap(reply)
        .put("HTTP/1.1 200 ".getBytes(US_ASCII))
        .put(replyBytes - Plaintext.BYTES.length, Plaintext.BYTES);
  }

  /** Yields the median and 99th percentile of latency, in microseconds. */
  static double[] latency(Entrant server, Duration length) throws Exception {
    try (Paced load = new Paced(Replies.check(server.port(), Call.PLAINTEXT, 1), length)) {
      load.connect(server.port());
      return Lateness.percentiles(Cores.asLoad(load::run));
    }
  }

  /** Yields what a round in the server yields while it is under this load. */
  static double[] lateness(Entrant server, Duration length) throws Exception {
    Duration margin = Duration.ofMillis(200);
    FutureTask<double[]> load = new FutureTask<>(() -> latency(server, length.plus(margin)));
    Thread.ofPlatform().daemon().start(load);
    Thread.sleep(margin.dividedBy(2));
    double[] values = server.round(length);
    load.get();
    return values;
  }

  private void connect(int port) throws IOException {
    for (int i = 0; i < CONNECTIONS; i++) {
      SocketChannel channel =
          SocketChannel.open(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port));
      channels.add(channel);
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      Dialogue first = Call.PLAINTEXT.over(Dialogue::plain);
      channel.write(request.rewind());
      first.reply().read(channel.socket().getInputStream());
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, i);
    }
  }

  // Spins, since a sleep would add this thread's own wake-up to every figure.
  private LongStream run() throws IOException {
    Consumer<SelectionKey> reader = this::receive;
    start = System.nanoTime();
    int sent = 0;
    while (answered < latencies.length) {
      if (sent < latencies.length && System.nanoTime() - start >= sent * PERIOD_NANOS) {
        channels.get(sent++ % CONNECTIONS).write(request.rewind());
        if (request.hasRemaining()) {
          throw new IOException("the server has stopped reading");
        }
      }
      selector.selectNow(reader);
    }
    return Arrays.stream(latencies);
  }

  private void receive(SelectionKey key) {
    int connection = (Integer) key.attachment();
    try {
      if (channels.get(connection).read(input.clear()) < 0) {
        throw new EOFException("the server closed a connection");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    long now = System.nanoTime() - start;
    int offset = (int) (received[connection] % reply.length);
    for (int i = 0; i < input.position(); i++) {
      if (reply[offset] != 0 && reply[offset] != input.get(i)) {
        throw new IllegalStateException("a reply differs at byte " + offset);
      }
      if (++offset == reply.length) {
        offset = 0;
        int number = (int) ((received[connection] + i) / reply.length) * CONNECTIONS + connection;
        latencies[number] = now - number * PERIOD_NANOS;
        answered++;
      }
    }
    received[connection] += input.position();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (SocketChannel channel : channels) {
      channel.close();
    }
  }
}
