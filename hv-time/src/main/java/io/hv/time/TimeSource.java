package io.hv.time;

/** A pair of clocks: a monotonic one for delays, and a wall clock for dates. Safe on any thread. */
public interface TimeSource {
  /** Returns the machine's own clocks. */
  static TimeSource system() {
    return SystemTime.INSTANCE;
  }

  /** Reads the monotonic clock. As with {@link System#nanoTime}, only differences have meaning. */
  long nanoTime();

  /** Reads the wall clock, which can step either way. */
  TimeStamp now();
}
