package io.hv.loop;

import java.util.concurrent.atomic.AtomicBoolean;

/** A task that waits for its loop to have nothing else to do: see {@link EventLoop#runWhenIdle}. */
public final class IdleTask {
  private final AtomicBoolean waiting = new AtomicBoolean(true);
  private final Reactor reactor;
  private final Runnable task;

  IdleTask(Reactor reactor, Runnable task) {
    this.reactor = reactor;
    this.task = task;
  }

  /** Returns true if this call kept the task from running. Any thread. */
  public boolean cancel() {
    if (!waiting.compareAndSet(true, false)) {
      return false;
    }
    reactor.tryInLoop(() -> reactor.idleTasks.remove(this));
    return true;
  }

  void run() {
    if (waiting.compareAndSet(true, false)) {
      task.run();
    }
  }
}
