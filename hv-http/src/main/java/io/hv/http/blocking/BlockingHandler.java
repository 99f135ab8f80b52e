package io.hv.http.blocking;

import io.hv.http.Handler;
import io.hv.http.HttpException;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.body.Loops;
import io.hv.http.routing.Deferred;
import io.hv.loop.EventLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** See {@link Handler#blocking(int, Handler)}. */
public final class BlockingHandler implements Handler {
  private final AtomicInteger running = new AtomicInteger();
  private final int maxRunning;
  private final Handler handler;

  public BlockingHandler(int maxRunning, Handler handler) {
    this.maxRunning = maxRunning;
    this.handler = handler;
  }

  @Override
  public Reply handle(Request request) {
    if (running.getAndUpdate(count -> count < maxRunning ? count + 1 : count) >= maxRunning) {
      throw new HttpException(503, "busy with " + maxRunning + " requests: try again later");
    }
    EventLoop loop = Loops.of(request);
    Job job = new Job(loop, running);
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    CompletableFuture<Reply> made = new CompletableFuture<>();
    Loops.offload(loop, () -> made.complete(job.call(() -> handler.handle(request))))
        .whenComplete(
            (_, failure) -> {
              job.endHandler(
                  () -> reply.complete(failure == null ? made.resultNow() : Reply.failed(failure)));
              if (failure != null) {
                // If it was the loop that ended, the handler is still at work.
                made.thenAccept(Deferred::discard);
              }
            });
    return Reply.later(reply);
  }
}
