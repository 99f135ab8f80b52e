package io.hv.http;

import io.hv.net.Tls;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks a setting, and names it in the {@link IllegalArgumentException} as hv-net does. */
final class Require {
  private Require() {}

  static int atLeast(int least, String name, int value) {
    return (int) atLeast(least, name, (long) value);
  }

  static long atLeast(int least, String name, long value) {
    if (value < least) {
      throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
    }
    return value;
  }

  static Duration positive(String name, Duration time) {
    if (!time.isPositive()) {
      throw new IllegalArgumentException(name + " must be positive, but is " + time);
    }
    // Some seventy years is as good as for ever, and a clock reading can be added to it.
    return Duration.ofNanos(Math.min(TimeUnit.NANOSECONDS.convert(time), Long.MAX_VALUE / 4));
  }

  static Tls clientSide(Tls tls) {
    if (!tls.isClient()) {
      throw new IllegalArgumentException("a client needs a Tls that was made by Tls.client");
    }
    return tls;
  }

  static Duration notNegative(String name, Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + time);
    }
    return time;
  }
}
