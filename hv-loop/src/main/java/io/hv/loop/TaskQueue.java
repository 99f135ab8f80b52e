package io.hv.loop;

import java.util.ArrayList;
import java.util.List;
import org.jctools.queues.varhandle.MpscUnboundedVarHandleArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * Carries tasks from any thread to the loop's, without a lock. Even while it closes, each task is
 * either handed to the loop or refused.
 */
final class TaskQueue {
  private static final int CHUNK_TASKS = 1024;

  private final MpscUnboundedVarHandleArrayQueue<Runnable> queue =
      new MpscUnboundedVarHandleArrayQueue<>(CHUNK_TASKS);

  /** Tasks that slipped in behind {@link #close}, until their submitters take them back. */
  private final List<Runnable> tooLate = new ArrayList<>();

  private volatile boolean closed;

  /** Returns false if the task is refused. Any thread. */
  boolean offer(Runnable task) {
    if (closed) {
      return false;
    }
    queue.offer(task);
    return !closed || !takeBack(task);
  }

  /** After close the queue has no consumer, so whoever holds the lock can be it. */
  @SuppressWarnings("ReferenceEquality") // An equal task may be one that was accepted.
  private synchronized boolean takeBack(Runnable task) {
    drainTo(tooLate);
    for (int i = 0; i < tooLate.size(); i++) {
      if (tooLate.get(i) == task) {
        tooLate.remove(i);
        return true;
      }
    }
    return false;
  }

  @Nullable Runnable poll() {
    return queue.relaxedPoll();
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** Any thread. */
  int size() {
    return queue.size();
  }

  /** Refuses tasks from now on, and returns the accepted ones that have yet to run. */
  synchronized List<Runnable> close() {
    closed = true;
    List<Runnable> accepted = new ArrayList<>();
    drainTo(accepted);
    return accepted;
  }

  private void drainTo(List<Runnable> tasks) {
    for (Runnable task = queue.poll(); task != null; task = queue.poll()) {
      tasks.add(task);
    }
  }
}
