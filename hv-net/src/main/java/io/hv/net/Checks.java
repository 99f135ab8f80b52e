package io.hv.net;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Checks the value of a setting, and names the setting if it is wrong. */
final class Checks {
  private static final int MAX_BYTES = 512 << 20;

  private Checks() {}

  static long nanos(String name, Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(name + " must not be negative, but is " + time);
    }
    return TimeUnit.NANOSECONDS.convert(time);
  }

  /** For an amount that may have to fit in one array. */
  static int size(String name, int bytes) {
    if (bytes < 1 || bytes > MAX_BYTES) {
      throw new IllegalArgumentException(
          name + " must be from 1 to " + MAX_BYTES + " bytes, but is " + bytes);
    }
    return bytes;
  }

  static void positive(String name, long value) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " must be at least 1, but is " + value);
    }
  }
}
