package io.hv.http;

import io.hv.http.blocking.Job;
import io.hv.http.body.Loops;
import io.hv.http.body.StreamBody;
import io.hv.http.multipart.PartParser;
import io.hv.http.multipart.PartStream;
import io.hv.loop.EventLoop;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@code multipart/form-data} body a part at a time and in constant memory, for a
 * {@linkplain Router#streaming streaming route}. Safe on any thread.
 *
 * <p>A malformed body fails the futures, and the part that is being read, with an {@link
 * HttpException} of 400, and one past a limit with 413. Parts before that point have been given.
 *
 * @see Request#parts
 */
public final class Multipart implements AutoCloseable {
  private static final int DEFAULT_MAX_PARTS = 1000;
  private static final int DEFAULT_MAX_HEAD_BYTES = 8 * 1024;

  /** Takes the parts in turn, on the request's loop. */
  @FunctionalInterface
  public interface PartHandler {
    /** Returns a stage that finishes when it is done with the part. What is unread is skipped. */
    CompletionStage<?> handle(Part part) throws Exception;
  }

  private final @Nullable EventLoop loop;
  private final PartStream stream;

  private Multipart(Body body, PartParser parser) {
    loop = StreamBody.loopOf(body);
    stream = new PartStream(loop, parser);
    body.subscribe(stream);
  }

  /** Does as {@link #of(Request, int, int)}, for 1,000 parts with heads of 8 KiB. */
  public static Multipart of(Request request) {
    return of(request, DEFAULT_MAX_PARTS, DEFAULT_MAX_HEAD_BYTES);
  }

  /**
   * Takes over a request's body.
   *
   * @throws HttpException 415 if {@code Content-Type} is another, and 400 if it has no boundary
   */
  public static Multipart of(Request request, int maxParts, int maxHeadBytes) {
    Require.atLeast(1, "maxParts", maxParts);
    Require.atLeast(1, "maxHeadBytes", maxHeadBytes);
    Multipart form =
        new Multipart(request.body(), parser(request.headers(), maxParts, maxHeadBytes));
    Job.closeAtEnd(form::close);
    return form;
  }

  static PartParser parser(Headers headers) {
    return parser(headers, DEFAULT_MAX_PARTS, DEFAULT_MAX_HEAD_BYTES);
  }

  private static PartParser parser(Headers headers, int maxParts, int maxHeadBytes) {
    return new PartParser(headers.get("Content-Type").orElse(""), maxParts, maxHeadBytes);
  }

  /**
   * Skips what is left of the current part, and gives the next, or nothing at the end. A
   * {@linkplain Handler#blocking blocking handler} can {@code join} it.
   */
  public CompletableFuture<Optional<Part>> next() {
    CompletableFuture<Optional<Part>> part = Loops.newFuture(loop);
    stream.next(part);
    return part;
  }

  /** Passes each part to {@code handler}. If that fails, so does the result, and this is closed. */
  public CompletableFuture<Void> forEach(PartHandler handler) {
    CompletableFuture<Void> done = Loops.newFuture(loop);
    passNext(handler, done);
    done.whenComplete((_, _) -> close());
    return done;
  }

  private void passNext(PartHandler handler, CompletableFuture<Void> done) {
    // With its stages added first, it runs them in the stream's own turn, and so cannot recurse.
    CompletableFuture<Optional<Part>> next = new CompletableFuture<>();
    next.thenCompose(part -> pass(part, handler))
        .whenComplete(
            (more, failure) -> {
              if (failure != null) {
                done.completeExceptionally(Loops.unwrap(failure));
              } else if (more) {
                passNext(handler, done);
              } else {
                done.complete(null);
              }
            });
    stream.next(next);
  }

  private static CompletionStage<Boolean> pass(Optional<Part> part, PartHandler handler) {
    try {
      return part.isEmpty()
          ? CompletableFuture.completedFuture(false)
          : handler.handle(part.get()).thenApply(_ -> true);
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /**
   * Gives up the rest of the body, without which a connection would wait for it to be read. {@link
   * #forEach} and the end of a blocking handler do this by themselves.
   */
  @Override
  public void close() {
    stream.stop(new IllegalStateException("this form is closed: read each part before that"));
  }
}
