package io.hv.endurance;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A well-behaved client, which keeps coming back on new connections, plain and secure in turn. */
final class Bystander implements AutoCloseable {
  record Report(int visits, Duration slowest, Duration slowestAt) {}

  private static final Duration PAUSE = Duration.ofMillis(20);
  private static final String FORM = "f".repeat(2000);

  private final Child child;
  private final FutureTask<Report> visits = new FutureTask<>(this::keepVisiting);
  private volatile boolean leaving;

  Bystander(Child child) {
    this.child = child;
    Thread.ofPlatform().name("bystander").daemon().start(visits);
  }

  static void visit(Child child, boolean secure) throws IOException {
    try (Visit visit = new Visit(child, secure)) {
      Check.equal("got " + FORM.length(), visit.upload("POST /count", "a/b", FORM));
    }
  }

  private Report keepVisiting() throws IOException, InterruptedException {
    int count = 0;
    long first = System.nanoTime();
    long slowest = 0;
    long slowestAt = 0;
    do {
      long start = System.nanoTime();
      visit(child, count++ % 2 == 1);
      long nanos = System.nanoTime() - start;
      if (nanos > slowest) {
        slowest = nanos;
        slowestAt = start - first;
      }
      Thread.sleep(PAUSE);
    } while (!leaving || count < 2);
    return new Report(count, Duration.ofNanos(slowest), Duration.ofNanos(slowestAt));
  }

  /** Stops, and throws if any visit failed. */
  Report finish() throws InterruptedException {
    close();
    try {
      return visits.get();
    } catch (ExecutionException e) {
      throw new AssertionError("the well-behaved client failed: " + e.getCause(), e);
    }
  }

  @Override
  public void close() {
    leaving = true;
  }
}
