package io.hv.bench.harness;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Something that contenders share, made when the first of them needs it. */
public final class Once<T> {
  private final Callable<T> maker;
  private @Nullable T value;

  /** Makes nothing yet. */
  public Once(Callable<T> maker) {
    this.maker = maker;
  }

  /** Returns the same thing each time. */
  public synchronized T get() throws Exception {
    if (value == null) {
      value = maker.call();
    }
    return value;
  }
}
