package io.hv.endurance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.Tls;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Many connections to the child that all misbehave in one way, on a loop of their own. */
final class Crowd implements AutoCloseable {
  /**
   * What each connection does: it sends {@code opening}, then {@code piece} so many times, as fast
   * as the server takes it or, if it trickles, once a second.
   */
  record Habit(String opening, String piece, long times, Manner manner) {}

  enum Manner {
    READS,
    TRICKLES,
    NEVER_READS
  }

  /** Connections arrive at a thousand a second, if the server keeps up. */
  private static final Duration SPACING = Duration.ofMillis(1);

  private static final int MAX_CONNECTING = 16;

  // The crowd shares one kernel with the server, so it keeps its own part of TCP's memory small.
  private static final int SOCKET_BUFFER_BYTES = 32 * 1024;
  private static final int UNREAD_BUFFER_BYTES = 4 * 1024;

  private final EventLoop loop = EventLoop.start("crowd");
  private final Set<TcpConnection> open = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> statuses = new ConcurrentHashMap<>();
  private final AtomicInteger dropped = new AtomicInteger();
  private final Habit habit;
  private final byte[] opening;
  private final byte[] piece;

  Crowd(Habit habit) {
    this.habit = habit;
    opening = habit.opening.getBytes(ISO_8859_1);
    piece = habit.piece.getBytes(ISO_8859_1);
  }

  /** Returns once each has connected or been refused. */
  void gather(int port, @Nullable Tls tls, int count) throws InterruptedException {
    int buffer = habit.manner == Manner.NEVER_READS ? UNREAD_BUFFER_BYTES : SOCKET_BUFFER_BYTES;
    TcpClient.Builder clients =
        TcpClient.on(loop)
            .handlerPerConnection(Member::new)
            .highWaterMark(1024)
            .option(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES)
            .option(StandardSocketOptions.SO_RCVBUF, buffer);
    if (tls != null) {
      clients.tls(tls);
    }
    Semaphore places = new Semaphore(MAX_CONNECTING);
    long start = System.nanoTime();
    for (int i = 0; i < count; i++) {
      Thread.sleep(SPACING.multipliedBy(i).minusNanos(System.nanoTime() - start));
      take(places, 1);
      clients
          .connectOnce(Child.HOST, port)
          .whenComplete(
              (_, failure) -> {
                dropped.addAndGet(failure == null ? 0 : 1);
                places.release();
              });
    }
    take(places, MAX_CONNECTING);
  }

  private static void take(Semaphore places, int count) throws InterruptedException {
    Check.that(
        places.tryAcquire(count, Check.STUCK.toSeconds(), TimeUnit.SECONDS), "cannot connect");
  }

  /** Returns how many the server has refused or closed, as far as they have noticed. */
  int dropped() {
    return dropped.get();
  }

  /** Returns how many connections had each status in their first reply. */
  Map<String, Integer> statuses() {
    return new TreeMap<>(statuses);
  }

  @Override
  public void close() {
    loop.runInLoop(() -> Set.copyOf(open).forEach(TcpConnection::abort));
    loop.close();
  }

  private final class Member implements ConnectionHandler {
    private static final int STATUS_END = "HTTP/1.1 200".length();

    private long left = habit.times;
    private boolean answered;

    @Override
    public void onOpen(TcpConnection connection) {
      open.add(connection);
      connection.send(opening);
      switch (habit.manner) {
        case TRICKLES -> connection.runEvery(Duration.ofSeconds(1), () -> connection.send(piece));
        case NEVER_READS -> connection.pauseReading();
        case READS -> {}
      }
      onWritable(connection);
    }

    @Override
    public void onWritable(TcpConnection connection) {
      while (left > 0 && connection.isWritable() && connection.send(piece)) {
        left--;
      }
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      if (!answered && in.readableBytes() >= STATUS_END) {
        answered = true;
        statuses.merge(in.readString(STATUS_END).substring(STATUS_END - 3), 1, Integer::sum);
      }
      if (answered) {
        in.skip(in.readableBytes());
      }
    }

    @Override
    public void onEndOfInput(TcpConnection connection) {
      connection.abort();
    }

    @Override
    public void onClose(TcpConnection connection, @Nullable Throwable cause) {
      open.remove(connection);
      dropped.incrementAndGet();
    }
  }
}
