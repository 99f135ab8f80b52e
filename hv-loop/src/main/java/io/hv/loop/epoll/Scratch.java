package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/**
 * A few hundred bytes of native memory for the arguments and results of one call. Each thread has
 * its own for as long as it lives, so that a channel can be opened or closed without its driver.
 *
 * @param errno where the linker stores errno, the only state that it captures on Linux
 * @param struct room for any one struct that the driver passes; {@code statx} is the largest
 * @param length a {@code socklen_t}
 */
record Scratch(MemorySegment errno, MemorySegment struct, MemorySegment length) {
  private static final int STRUCT_BYTES = 256;

  private static final ThreadLocal<Scratch> OWN =
      new ThreadLocal<>() {
        @Override
        protected Scratch initialValue() {
          MemorySegment all = Arena.ofAuto().allocate(STRUCT_BYTES + 16, 8);
          return new Scratch(
              all.asSlice(STRUCT_BYTES, Linker.Option.captureStateLayout()),
              all.asSlice(0, STRUCT_BYTES),
              all.asSlice(STRUCT_BYTES + 8, JAVA_INT));
        }
      };

  static Scratch get() {
    return OWN.get();
  }

  /** Returns a pointer to the struct's capacity, for a call that replaces it by the length used. */
  long capacityPointer() {
    length.set(JAVA_INT, 0, STRUCT_BYTES);
    return length.address();
  }
}
