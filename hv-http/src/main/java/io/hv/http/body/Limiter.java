package io.hv.http.body;

import io.hv.http.Body;
import io.hv.http.HttpException;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;

/** Passes on a stream until it grows past a limit, and then fails it. */
public record Limiter(Body source, long maxBytes) implements Flow.Publisher<ByteBuffer> {

  /** See {@link Body#limit}. */
  public static Body limit(Body body, long maxBytes) {
    long length = body.length().orElse(StreamBody.UNKNOWN_LENGTH);
    if (length > maxBytes) {
      body.discard();
      throw tooLarge(maxBytes);
    }
    return length >= 0
        ? body
        : new StreamBody(new Limiter(body, maxBytes), length, body.isEndless());
  }

  static HttpException tooLarge(long maxBytes) {
    return new HttpException(413, "the body is larger than the limit of " + maxBytes + " bytes");
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    source.subscribe(new Counter(subscriber, maxBytes));
  }

  private static final class Counter implements Flow.Subscriber<ByteBuffer> {
    private final Flow.Subscriber<? super ByteBuffer> next;
    private final long maxBytes;
    private Flow.Subscription subscription = Demand.none();
    private long count;

    Counter(Flow.Subscriber<? super ByteBuffer> next, long maxBytes) {
      this.next = next;
      this.maxBytes = maxBytes;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
      subscription = given;
      next.onSubscribe(given);
    }

    @Override
    public void onNext(ByteBuffer data) {
      if (count > maxBytes) {
        return;
      }
      count += data.remaining();
      if (count <= maxBytes) {
        next.onNext(data);
      } else {
        subscription.cancel();
        next.onError(tooLarge(maxBytes));
      }
    }

    @Override
    public void onError(Throwable cause) {
      if (count <= maxBytes) {
        next.onError(cause);
      }
    }

    @Override
    public void onComplete() {
      if (count <= maxBytes) {
        next.onComplete();
      }
    }
  }
}
