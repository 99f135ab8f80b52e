package io.hv.http.body;

import io.hv.loop.EventLoop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks one at a time and never one inside another, on a loop if there is one. So a stage of a
 * stream needs no lock, and neighbours that answer at once do not deepen the stack. Any thread.
 */
public final class Serial {
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final @Nullable EventLoop loop;

  public Serial(@Nullable EventLoop loop) {
    this.loop = loop;
  }

  /** Tasks run in the order of these calls, whichever threads make them. */
  public void run(Runnable task) {
    tasks.add(task);
    if (unfinished.getAndIncrement() == 0) {
      Loops.run(loop, this::drain);
    }
  }

  private void drain() {
    RuntimeException thrown = null;
    do {
      try {
        tasks.remove().run();
      } catch (RuntimeException e) {
        thrown = thrown == null ? e : thrown;
      }
    } while (unfinished.decrementAndGet() > 0);
    if (thrown != null) {
      throw thrown;
    }
  }
}
