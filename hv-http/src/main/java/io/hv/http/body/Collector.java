package io.hv.http.body;

import io.hv.http.Body;
import io.hv.http.HttpException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Reads a body into memory, which it takes as bytes arrive and never on a peer's say-so. */
public final class Collector implements Flow.Subscriber<ByteBuffer> {
  private final CompletableFuture<Body> result;
  private final long mostBytes;
  private final @Nullable IncomingBody origin;
  private Flow.Subscription subscription = Demand.none();
  private byte[] bytes = BytesBody.EMPTY.array();
  private int size;

  private Collector(Body body, int maxBytes, CompletableFuture<Body> result) {
    origin = StreamBody.originOf(body) instanceof IncomingBody incoming ? incoming : null;
    this.result = result;
    mostBytes = body.length().orElse(maxBytes);
  }

  /** See {@link Body#collect}. */
  public static CompletableFuture<Body> collect(Body body, int maxBytes) {
    return collect(body, maxBytes, Loops.newFuture(StreamBody.loopOf(body)));
  }

  /** Completes {@code result} on the thread that publishes, and returns it. */
  public static CompletableFuture<Body> collect(
      Body body, int maxBytes, CompletableFuture<Body> result) {
    try {
      body.limit(maxBytes).subscribe(new Collector(body, maxBytes, result));
    } catch (HttpException tooLarge) {
      result.completeExceptionally(tooLarge);
    }
    return result;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    given.request(Long.MAX_VALUE);
  }

  @Override
  public void onNext(ByteBuffer data) {
    int count = data.remaining();
    if (count > mostBytes - size) {
      onError(Limiter.tooLarge(mostBytes));
    }
    if (result.isDone()) {
      subscription.cancel();
      return;
    }
    if (size == 0 && origin != null) {
      bytes = IncomingBody.arrayOf(data);
    } else {
      if (count > bytes.length - size) {
        bytes = Arrays.copyOf(bytes, (int) Math.clamp(2L * size, (long) size + count, mostBytes));
      }
      data.get(data.position(), bytes, size, count);
    }
    size += count;
    if (origin != null) {
      origin.noteCollected(bytes.length);
    }
  }

  @Override
  public void onError(Throwable cause) {
    result.completeExceptionally(cause);
  }

  @Override
  public void onComplete() {
    result.complete(new BytesBody(size == bytes.length ? bytes : Arrays.copyOf(bytes, size)));
  }
}
