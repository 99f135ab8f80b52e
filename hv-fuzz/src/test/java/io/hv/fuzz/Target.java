package io.hv.fuzz;

import java.util.List;

/** A parser, and what has to hold for any input to it. */
public interface Target {
  /** The longest input that is made by mutation. */
  int MAX_INPUT_BYTES = 2048;

  /** Returns inputs to start from, written as {@link Seed} says. */
  List<String> seeds();

  /** Throws if a property does not hold. An orderly refusal of the input is no failure. */
  void check(byte[] input);

  /** Returns how many mutations a build tries. */
  default int quickRuns() {
    return 3000;
  }

  /** Returns a limit that a mutation can reach, or none for an input that is there to be timed. */
  static int limit(byte[] input, int small) {
    return isTimed(input) ? 1 << 24 : small;
  }

  /** Returns whether the input is a seed that has been grown to see how time grows with it. */
  static boolean isTimed(byte[] input) {
    return input.length > MAX_INPUT_BYTES;
  }
}
