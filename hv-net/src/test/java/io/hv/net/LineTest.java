package io.hv.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hv.loop.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Clients and server share one real loop, and waiting is counted in the work that others got done,
 * so a busy machine changes nothing.
 */
class LineTest {
  private static final int HOGS = 60;
  private static final int KIB = 1024;
  private static final byte[] BLOCK = new byte[32 * KIB];

  @AutoClose private final EventLoop loop = EventLoop.start("line");
  private final AtomicInteger hogGoes = new AtomicInteger();
  private final TcpServer hogged =
      TcpServer.on(loop).handler((_, in) -> toil(in)).listen("127.0.0.1", 0);

  private void toil(Buffer in) {
    in.skip(in.readableBytes());
    hogGoes.incrementAndGet();
    spin(2);
  }

  private static void spin(long millis) {
    for (long end = System.nanoTime() + MILLISECONDS.toNanos(millis); System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
  }

  @BeforeEach
  void startHogs() {
    for (int i = 0; i < HOGS; i++) {
      TcpClient.on(loop)
          .highWaterMark(KIB)
          .handler(new Source(Long.MAX_VALUE))
          .connectOnce("127.0.0.1", hogged.port());
    }
    await().atMost(60, SECONDS).until(() -> hogGoes.get() > 3 * HOGS);
  }

  @Test
  void smallExchangeDoesNotWaitForARoundOfTheHogs() throws Exception {
    TcpServer echo = TcpServer.on(loop).handler(TcpConnection::send).listen("127.0.0.1", 0);
    CompletableFuture<Integer> answered = new CompletableFuture<>();
    TcpConnection client =
        TcpClient.on(loop)
            .handler((_, _) -> answered.complete(hogGoes.get()))
            .connectOnce("127.0.0.1", echo.port())
            .get();
    AtomicInteger asked = new AtomicInteger();

    loop.execute(
        () -> {
          asked.set(hogGoes.get());
          client.send("x");
        });

    assertThat(answered.get() - asked.get()).isLessThan(HOGS / 2);
  }

  @Test
  void bulkStillGetsThroughBothWays() {
    long size = 2 << 20;
    AtomicLong received = new AtomicLong();
    TcpServer echo = TcpServer.on(loop).handler(TcpConnection::send).listen("127.0.0.1", 0);

    TcpClient.on(loop)
        .handler(
            new Source(size) {
              @Override
              public void onMessage(TcpConnection connection, Buffer in) {
                received.addAndGet(in.readBytes().length);
              }
            })
        .connectOnce("127.0.0.1", echo.port());

    await().atMost(60, SECONDS).until(() -> received.get() == size);
  }

  @Test
  void oneSlowGoCostsNoMoreThanAFewRounds() throws Exception {
    AtomicInteger stalledAt = new AtomicInteger();
    CompletableFuture<Integer> waited = new CompletableFuture<>();
    ConnectionHandler stallsOnce =
        (_, in) -> {
          if (in.readBytes().length < Line.BULK_BYTES) {
            return;
          }
          if (stalledAt.compareAndSet(0, hogGoes.get())) {
            spin(200);
          } else {
            waited.complete(hogGoes.get() - stalledAt.get());
          }
        };
    TcpServer server = TcpServer.on(loop).handler(stallsOnce).listen("127.0.0.1", 0);

    TcpClient.on(loop)
        .highWaterMark(KIB)
        .handler(new Source(Long.MAX_VALUE))
        .connectOnce("127.0.0.1", server.port());

    assertThat(waited.get()).isLessThan(10 * HOGS);
  }

  /** Sends so many bytes, as fast as they are taken. */
  private static class Source implements ConnectionHandler {
    private long left;

    Source(long bytes) {
      left = bytes;
    }

    @Override
    public void onOpen(TcpConnection connection) {
      onWritable(connection);
    }

    @Override
    public void onWritable(TcpConnection connection) {
      for (; left > 0 && connection.isWritable(); left -= BLOCK.length) {
        connection.send(BLOCK);
      }
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {}
  }
}
