package io.hv.http.storm;

import java.util.Arrays;

/** A throw that the storm asked for. Any other that reaches a loop's error handler is a fault. */
final class Planted extends RuntimeException {
  private static final long serialVersionUID = 1;

  Planted() {
    super("planted", null, true, false);
  }

  /** Returns whether there is nothing else in what a simulation threw. */
  static boolean explains(Throwable thrown) {
    Throwable root = thrown;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    // The simulation attaches later throws, and a checked note of where each came from.
    return root instanceof Planted
        && Arrays.stream(thrown.getSuppressed())
            .filter(other -> other instanceof RuntimeException || other instanceof Error)
            .allMatch(Planted::explains);
  }
}
