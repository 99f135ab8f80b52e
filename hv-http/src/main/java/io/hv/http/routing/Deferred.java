package io.hv.http.routing;

import io.hv.http.Handler;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A reply that comes later, or has failed.
 *
 * @param links how many mappers come before it, each of which completes the next on its own stack
 */
public record Deferred(CompletionStage<? extends Reply> stage, int links) implements Reply {
  private static final int LINKS_ON_A_STACK = 64;

  /** Starts a chain. */
  public Deferred(CompletionStage<? extends Reply> stage) {
    this(stage, 0);
  }

  /** Calls a handler, and turns a throw or a null into a reply that has failed. */
  public static Reply attempt(Handler handler, Request request) {
    try {
      return requireReply(handler.handle(request));
    } catch (Throwable e) {
      return Reply.failed(e);
    }
  }

  /** Returns {@code reply}, or a failed one in place of null. */
  public static Reply requireReply(@Nullable Reply reply) {
    return reply != null
        ? reply
        : Reply.failed(new NullPointerException("a handler gave null: return a Response"));
  }

  /** Passes on the outcome of a reply, on the caller's loop if it has one. */
  public static void await(
      Reply reply, Consumer<Response> onResponse, Consumer<Throwable> onFailure) {
    if (reply instanceof Deferred deferred) {
      onThisLoop(
          deferred.stage,
          next -> await(requireReply(next), onResponse, onFailure),
          onFailure,
          Deferred::discard);
    } else {
      onResponse.accept((Response) reply);
    }
  }

  /** Gives up a reply that nobody will send, whose body may hold a file or a subscription. */
  public static void discard(@Nullable Reply reply) {
    await(requireReply(reply), response -> response.body().discard(), _ -> {});
  }

  /** Passes on the outcome of a stage, on the caller's loop if it has one. */
  public static <T> void onThisLoop(
      CompletionStage<T> stage, Consumer<? super T> onValue, Consumer<Throwable> onFailure) {
    onThisLoop(stage, onValue, onFailure, _ -> {});
  }

  private static <T> void onThisLoop(
      CompletionStage<T> stage,
      Consumer<? super T> onValue,
      Consumer<Throwable> onFailure,
      Consumer<? super T> ifLoopEnded) {
    EventLoop loop = Loops.current();
    stage.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            Loops.run(loop, () -> onFailure.accept(Loops.unwrap(failure)));
          } else if (!Loops.tryRun(loop, () -> onValue.accept(value))) {
            ifLoopEnded.accept(value);
          }
        });
  }

  @Override
  public Reply map(Mapper<? super Response> mapper) {
    return then(mapper, Reply::failed);
  }

  @Override
  public Reply recover(Mapper<? super Throwable> mapper) {
    return then(response -> response, mapper);
  }

  private Reply then(Mapper<? super Response> onResponse, Mapper<? super Throwable> onFailure) {
    CompletableFuture<Reply> next = new CompletableFuture<>();
    await(
        this,
        response -> next.complete(response.map(onResponse)),
        failure -> next.complete(replace(failure, onFailure)));
    if (next.isDone()) {
      return next.resultNow();
    }
    EventLoop loop = links < LINKS_ON_A_STACK ? null : Loops.current();
    // A future would swallow the stack's overflow, and the request would never be answered.
    return loop == null
        ? new Deferred(next, links + 1)
        : new Deferred(next.thenApplyAsync(reply -> reply, task -> Loops.queueOrRun(loop, task)));
  }

  private static Reply replace(Throwable failure, Mapper<? super Throwable> mapper) {
    try {
      return requireReply(mapper.apply(failure));
    } catch (Throwable e) {
      return Reply.failed(e);
    }
  }
}
