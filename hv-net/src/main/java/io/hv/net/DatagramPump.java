package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Channel;
import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.LoopCore;
import io.hv.timer.Timer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves datagrams between a {@link UdpSocket} and the system, a bounded batch in each turn.
 *
 * <p>{@link #send}, {@link #isOpen} and {@link #shutdown} are safe from any thread; the rest
 * belongs to the loop.
 */
final class DatagramPump implements Channel.Callback, LoopSockets.Member {
  private static final int BATCH = 64;

  /** What a waiting datagram costs besides its bytes, so that empty ones fill the queue too. */
  private static final int OVERHEAD_BYTES = 128;

  private final EventLoop loop;
  private final LoopCore core;
  private final DatagramSocket socket;
  private final int limit;
  private final BiConsumer<Buffer, InetSocketAddress> receiver;
  private final BiConsumer<InetSocketAddress, IOException> onFailure;
  private final CompletableFuture<Void> closed;
  private final Buffer view = Buffer.view();
  private final Queue<Waiting> queue = new ArrayDeque<>();

  /** The weight of the queue, and of the datagrams that are on their way to it. */
  private final AtomicLong weight = new AtomicLong();

  private volatile boolean open = true;
  private @Nullable LoopSockets home;

  private record Waiting(Chunk payload, InetSocketAddress to) {}

  DatagramPump(
      EventLoop loop,
      DatagramSocket socket,
      int limit,
      BiConsumer<Buffer, InetSocketAddress> receiver,
      BiConsumer<InetSocketAddress, IOException> onFailure) {
    this.loop = loop;
    this.socket = socket;
    this.limit = limit;
    this.receiver = receiver;
    this.onFailure = onFailure;
    core = loop.core();
    closed = core.newShutdownFuture();
  }

  boolean isOpen() {
    return open;
  }

  boolean send(byte[] bytes, int from, int count, InetSocketAddress to) {
    if (!open) {
      return false;
    }
    if (loop.isInLoopThread() && queue.isEmpty() && transmit(bytes, from, count, to)) {
      return true;
    }
    // Count first, then look: the loop closes only after it has refused more and seen no weight.
    if (weight.getAndAdd(count + OVERHEAD_BYTES) >= limit || !open) {
      weight.addAndGet(-count - OVERHEAD_BYTES);
      if (!open) {
        core.tryInLoop(this::settle);
      }
      return false;
    }
    Waiting datagram = new Waiting(Chunk.of(Arrays.copyOfRange(bytes, from, from + count)), to);
    return core.tryInLoop(() -> enqueue(datagram));
  }

  private void enqueue(Waiting datagram) {
    if (!closed.isDone()) {
      queue.add(datagram);
      if (queue.size() == 1) {
        flush();
      }
      settle();
    }
  }

  private void flush() {
    for (int i = 0; i < BATCH && !queue.isEmpty(); i++) {
      Waiting first = queue.element();
      int count = first.payload.size();
      if (!transmit(first.payload.bytes, 0, count, first.to)) {
        return;
      }
      queue.remove();
      weight.addAndGet(-count - OVERHEAD_BYTES);
    }
  }

  /** Returns false if the datagram has to wait for room, and true if it is sent or has failed. */
  private boolean transmit(byte[] bytes, int from, int count, InetSocketAddress to) {
    try {
      return socket.send(home().io.clear().put(bytes, from, count).flip(), to);
    } catch (IOException e) {
      core.offer(() -> onFailure.accept(to, e));
      return true;
    }
  }

  @Override
  public void onReady(boolean readable, boolean writable) {
    try {
      if (writable) {
        flush();
      }
      boolean more = readable;
      for (int i = 0; i < BATCH && more && open; i++) {
        more = receive();
      }
    } catch (Throwable error) {
      // Datagrams that are still waiting bring this callback again in the next turn.
      core.report(error);
    }
    settle();
  }

  private boolean receive() throws IOException {
    ByteBuffer io = home().io.clear();
    InetSocketAddress from = socket.receive(io);
    if (from == null) {
      return false;
    }
    byte[] landing = home().landing.bytes;
    io.get(0, landing, 0, io.position());
    try {
      receiver.accept(view.lend(landing, 0, io.position()), from);
    } finally {
      view.recall();
    }
    return true;
  }

  /** Closes if that is due, and otherwise tells the driver what to wait for. */
  void settle() {
    if (!open && weight.get() == 0) {
      finish();
    } else if (!closed.isDone()) {
      try {
        var _ = home();
        socket.interest(open, !queue.isEmpty());
      } catch (RuntimeException e) {
        finish();
        core.report(e);
      }
    }
  }

  /**
   * Joins the loop on first use, since a callback there can come before the task that starts it.
   */
  private LoopSockets home() {
    if (home == null) {
      home = LoopSockets.of(loop);
      home.members.add(this);
      socket.watch(this);
    }
    return home;
  }

  CompletableFuture<Void> shutdown(Duration grace) {
    open = false;
    core.tryInLoop(
        () -> {
          settle();
          if (!closed.isDone()) {
            Timer deadline = loop.runAfter(grace, this::finish);
            closed.thenRun(deadline::cancel);
          }
        });
    return closed.copy();
  }

  @Override
  public void onLoopEnd() {
    finish();
  }

  private void finish() {
    open = false;
    queue.clear();
    if (home != null) {
      home.members.remove(this);
    }
    socket.close();
    closed.complete(null);
  }
}
