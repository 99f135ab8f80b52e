package io.hv.examples;

import static io.hv.examples.Logging.log;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Turns Ctrl-C and SIGTERM into an orderly stop.
 *
 * <p>On either signal the JVM runs its shutdown hooks and halts when they end. This hook wakes the
 * main thread, then holds the JVM until {@link #close}, so make it the first resource of a {@code
 * try}: it is then closed last.
 */
final class StopSignal implements AutoCloseable {
  /** How long work in flight has to finish. */
  static final Duration GRACE = Duration.ofSeconds(30);

  private final CompletableFuture<Boolean> signalled = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

  private StopSignal() {}

  static StopSignal install() {
    StopSignal stop = new StopSignal();
    Runtime.getRuntime().addShutdownHook(new Thread(stop::holdTheJvm, "stop-signal"));
    return stop;
  }

  private void holdTheJvm() {
    signalled.complete(true);
    // The time limit keeps a stuck loop from making the process deaf to the signal.
    closed.completeOnTimeout(false, GRACE.toSeconds() + 5, TimeUnit.SECONDS).join();
  }

  /** Blocks until a signal comes, then until a server's {@code shutdown} has finished. */
  void awaitThen(Function<Duration, CompletableFuture<?>> shutdown) {
    signalled.join();
    CompletableFuture<?> finished = shutdown.apply(GRACE);
    log.info("stopping: work in flight has up to {} s to finish", GRACE.toSeconds());
    finished.join();
    log.info("stopped");
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
