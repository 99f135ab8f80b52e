package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Driver;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/** What all TLS sockets of one loop share: two buffers, and the line for handshake work. */
final class LoopTls implements AutoCloseable {
  /** Work that is done off the loop. */
  interface Job {
    /** Is called on the loop, and returns a future that completes there. */
    CompletableFuture<?> launch();
  }

  /** More than the largest record that an engine reads or writes. */
  static final int RECORD_ROOM = 64 * 1024;

  /** Few enough that a burst leaves the processors to the loops and to other offloaded work. */
  private static final int MAX_RUNNING = 4;

  // Both are on the heap, since the JDK's ciphers copy a direct buffer piece by piece.

  /** So small that the plaintext of all its records fits in the I/O buffer, and none is kept. */
  final ByteBuffer incoming = ByteBuffer.allocate(Driver.IO_BUFFER_BYTES - RECORD_ROOM);

  final ByteBuffer outgoing = ByteBuffer.allocate(Driver.IO_BUFFER_BYTES + RECORD_ROOM);

  private final SequencedSet<Job> waiting = new LinkedHashSet<>();
  private int running;

  /** On the loop. */
  static LoopTls of(EventLoop loop) {
    return loop.core().local(LoopTls.class, LoopTls::new);
  }

  /** Launches a job when its turn comes, which for an urgent one is next. */
  void submit(Job job, boolean urgent) {
    if (urgent) {
      waiting.addFirst(job);
    } else {
      waiting.addLast(job);
    }
    launchNext();
  }

  void withdraw(Job job) {
    waiting.remove(job);
  }

  private void launchNext() {
    if (running < MAX_RUNNING && !waiting.isEmpty()) {
      running++;
      waiting
          .removeFirst()
          .launch()
          .whenComplete(
              (_, _) -> {
                running--;
                launchNext();
              });
    }
  }

  @Override
  public void close() {
    waiting.clear();
  }
}
