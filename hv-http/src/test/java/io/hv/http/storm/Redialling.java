package io.hv.http.storm;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.hv.loop.EventLoop;
import io.hv.net.Backoff;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Shuts down a client that reconnects after a few attempts, so that its storm can end. */
final class Redialling {
  private final Storm storm;
  private final CompletableFuture<Void> stopped;
  private Function<Duration, CompletableFuture<Void>> shutdown = _ -> null;
  private int attemptsLeft;

  Redialling(Storm storm, EventLoop loop) {
    this.storm = storm;
    Ledger.Promise ended = storm.ledger.expect("the end of a client that reconnects");
    stopped = loop.newFuture();
    stopped.whenComplete((_, loopEnded) -> ended.keep(loopEnded));
    attemptsLeft = storm.dice.between(1, 3);
  }

  Backoff backoff() {
    return Backoff.exponential(ofMillis(storm.dice.between(2, 50)), ofSeconds(1));
  }

  void manage(Function<Duration, CompletableFuture<Void>> clientShutdown) {
    shutdown = grace -> clientShutdown.apply(grace).thenRun(() -> stopped.complete(null));
    storm.manage("a client that reconnects", shutdown);
  }

  void onConnectFailure(Throwable failure) {
    storm.excuse("a connect", failure);
    onAttemptOver();
    storm.maybeThrow(5);
  }

  void onAttemptOver() {
    storm.ledger.check(attemptsLeft > 0, "a client went on after its shutdown");
    if (--attemptsLeft == 0) {
      var _ = shutdown.apply(Duration.ZERO);
    }
  }
}
