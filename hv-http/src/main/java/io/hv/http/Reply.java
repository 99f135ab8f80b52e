package io.hv.http;

import io.hv.http.body.Loops;
import io.hv.http.routing.Deferred;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * What a handler answers with: a {@link Response}, or the promise of one.
 *
 * <p>A function given to {@link #map} or {@link #recover} runs on the loop that gave it, whichever
 * thread completes the reply, and at once if the outcome is known. If it throws, the new reply has
 * failed.
 */
public sealed interface Reply permits Response, Deferred {

  /** Answers when {@code stage} completes, which it may do on any thread. */
  static Reply later(CompletionStage<? extends Reply> stage) {
    return new Deferred(stage);
  }

  /** Returns a reply that has the same effect as throwing {@code cause} from a handler. */
  static Reply failed(Throwable cause) {
    return later(CompletableFuture.failedFuture(cause));
  }

  /** Replaces the response, once there is one. A failure passes by. */
  Reply map(Mapper<? super Response> mapper);

  /** Replaces a failure, given as it was thrown, with another reply. A response passes by. */
  Reply recover(Mapper<? super Throwable> mapper);

  /** Returns the outcome as a future. For a reply that is known, it is already complete. */
  default CompletableFuture<Response> toFuture() {
    CompletableFuture<Response> future = Loops.newFuture(Loops.current());
    Deferred.await(this, future::complete, future::completeExceptionally);
    return future;
  }

  /**
   * A function to a reply that may throw.
   *
   * @param <T> what it is given
   */
  @FunctionalInterface
  interface Mapper<T> {
    /** Returns the reply that takes the place of {@code value}. */
    Reply apply(T value) throws Exception;
  }
}
