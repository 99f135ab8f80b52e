package io.hv.bench.harness;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Makes the same kind of row at several sizes. */
public final class Sizes {
  private Sizes() {}

  /** Makes what stands for one size. */
  @FunctionalInterface
  public interface Maker<T> {
    /** The name and the work have the size in them. */
    T make(String name, String work, int size);
  }

  /** {@code work} is a format that takes the size. */
  public static <T> List<T> of(String name, String work, Maker<T> maker, int... sizes) {
    return Arrays.stream(sizes)
        .mapToObj(size -> maker.make(name + "-" + size, String.format(Locale.US, work, size), size))
        .toList();
  }
}
