package io.hv.bench.timers;

import java.time.Duration;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The textbook sorted set, for the cost of keeping it. Nothing fires these timers. */
final class TreeSetTimers implements Timers<TreeSetTimers.Entry> {
  private final NavigableSet<Entry> timers = new TreeSet<>();
  private long armed;

  record Entry(long deadline, long order, Runnable task) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      int byDeadline = Long.compare(deadline, other.deadline);
      return byDeadline != 0 ? byDeadline : Long.compare(order, other.order);
    }
  }

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public Entry after(Duration delay, Runnable task) {
    Entry entry = new Entry(System.nanoTime() + delay.toNanos(), armed++, task);
    timers.add(entry);
    return entry;
  }

  @Override
  public boolean cancel(Entry timer) {
    return timers.remove(timer);
  }
}
