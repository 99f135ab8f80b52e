package io.hv.sim;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps what went wrong until the test's thread can throw it, marked with the seed and time. */
final class Failures {
  private final long seed;
  private final Timeline timeline;
  private @Nullable Throwable first;

  Failures(long seed, Timeline timeline) {
    this.seed = seed;
    this.timeline = timeline;
  }

  /** Adds to a message what it takes to get there again. */
  String locate(String message) {
    return "%s (seed %s, simulated time %s)"
        .formatted(message, seed, Duration.ofNanos(timeline.now()));
  }

  AssertionError error(String message) {
    return new AssertionError(locate(message));
  }

  /** Keeps a throw with its own type and message, so that a test can assert on them. */
  void thrownBy(String thrower, Throwable error) {
    String origin = locate("thrown by " + thrower);
    if (error instanceof RuntimeException || error instanceof Error) {
      error.addSuppressed(new Origin(origin));
      add(error);
    } else {
      add(new AssertionError(error + " " + origin, error));
    }
  }

  @SuppressWarnings("ReferenceEquality") // A throwable cannot suppress itself.
  synchronized void add(Throwable unchecked) {
    if (first == null) {
      first = unchecked;
    } else if (first != unchecked) {
      first.addSuppressed(unchecked);
    }
  }

  /** Throws what has been kept, once. */
  synchronized void rethrow() {
    Throwable failure = first;
    first = null;
    if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    if (failure instanceof Error error) {
      throw error;
    }
  }

  /** A line in another exception's stack trace. */
  private static final class Origin extends Exception {
    private static final long serialVersionUID = 1;

    Origin(String message) {
      super(message, null, false, false);
    }
  }
}
