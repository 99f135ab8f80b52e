package io.hv.loop.driver;

/**
 * Clears the thread's interrupt flag for the length of a {@code try} block. While it is set, a
 * selector will not wait and a file channel closes itself.
 */
public enum InterruptFlag implements AutoCloseable {
  WAS_SET,
  WAS_CLEAR;

  /** Clears the flag, and returns what puts it back. */
  public static InterruptFlag setAside() {
    return Thread.interrupted() ? WAS_SET : WAS_CLEAR;
  }

  @Override
  public void close() {
    if (this == WAS_SET) {
      Thread.currentThread().interrupt();
    }
  }
}
