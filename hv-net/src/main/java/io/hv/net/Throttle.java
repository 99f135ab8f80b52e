package io.hv.net;

import io.hv.loop.EventLoop;
import java.time.Duration;

/** Spaces out a warning that peers can cause as often as they like. It belongs to the loop. */
final class Throttle {
  private final EventLoop loop;
  private final long gapNanos;
  private long quietUntilNanos;

  Throttle(EventLoop loop, Duration gap) {
    this.loop = loop;
    gapNanos = gap.toNanos();
    quietUntilNanos = loop.nanoTime();
  }

  /** Returns whether one may be given now, and if so begins the next gap. */
  boolean allows() {
    long now = loop.nanoTime();
    if (now - quietUntilNanos < 0) {
      return false;
    }
    quietUntilNanos = now + gapNanos;
    return true;
  }
}
