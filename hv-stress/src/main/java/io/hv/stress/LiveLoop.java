package io.hv.stress;

import io.hv.loop.EventLoop;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The loop that a test's one actor races. Nothing else uses it, so no stray event can make up for a
 * lost wake-up.
 */
final class LiveLoop {
  static final EventLoop LOOP = start();

  private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();
  private static boolean lost;

  private LiveLoop() {}

  /** On a daemon thread, since jcstress waits for the JVM to end by itself. */
  private static EventLoop start() {
    EventLoop loop = EventLoop.create();
    Thread.ofPlatform().daemon().start(loop::loop);
    return loop;
  }

  /** Returns whether a task that is submitted this way runs. After one loss, it waits no more. */
  static boolean runs(Executor submission) {
    AtomicBoolean ran = new AtomicBoolean();
    submission.execute(() -> ran.set(true));
    long start = System.nanoTime();
    // Busy, so that the caller's next step meets the loop on its way back to sleep.
    while (!ran.get() && !lost) {
      lost = System.nanoTime() - start > PATIENCE_NANOS;
    }
    return ran.get();
  }
}
