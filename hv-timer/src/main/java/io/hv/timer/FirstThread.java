package io.hv.timer;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The owner of a bare queue: the first thread to use it. Any other is refused. */
final class FirstThread implements TimerQueue.Owner {
  private final AtomicReference<@Nullable Thread> thread = new AtomicReference<>();

  /** Throws instead of returning false, so that a refused call has changed nothing. */
  @Override
  public boolean isCurrent() {
    Thread current = Thread.currentThread();
    if (current.equals(thread.get()) || thread.compareAndSet(null, current)) {
      return true;
    }
    throw refusal();
  }

  @Override
  public void execute(Runnable task) {
    throw refusal();
  }

  private IllegalStateException refusal() {
    return new IllegalStateException(
        "cannot use this TimerQueue on "
            + Thread.currentThread()
            + ": it belongs to "
            + thread.get()
            + "; to share it, give it an Owner or use an EventLoop");
  }
}
