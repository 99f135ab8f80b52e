package io.hv.time;

/** The machine's own clocks. */
enum SystemTime implements TimeSource {
  INSTANCE;

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public TimeStamp now() {
    return TimeStamp.now();
  }
}
