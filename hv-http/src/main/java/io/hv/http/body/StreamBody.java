package io.hv.http.body;

import io.hv.http.Body;
import io.hv.loop.EventLoop;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** A publisher that may be subscribed to once. */
public final class StreamBody implements Body {
  public static final long UNKNOWN_LENGTH = -1;

  private final Flow.Publisher<ByteBuffer> source;
  private final long length;
  private final boolean endless;
  private boolean taken;

  public StreamBody(Flow.Publisher<ByteBuffer> source, long length, boolean endless) {
    this.source = source;
    this.length = length;
    this.endless = endless;
  }

  /** Returns the loop that a body is arriving on, or else the caller's, if it has one. */
  public static @Nullable EventLoop loopOf(Flow.Publisher<ByteBuffer> body) {
    return originOf(body) instanceof Arriving arriving ? arriving.loop() : Loops.nearest();
  }

  /** Returns the publisher whose very pieces this one passes on. */
  static Flow.Publisher<ByteBuffer> originOf(Flow.Publisher<ByteBuffer> body) {
    return switch (body) {
      case StreamBody stream -> originOf(stream.source);
      case Limiter limiter -> originOf(limiter.source());
      default -> body;
    };
  }

  @Override
  public OptionalLong length() {
    return length < 0 ? OptionalLong.empty() : OptionalLong.of(length);
  }

  @Override
  public boolean isEndless() {
    return endless;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    if (take()) {
      source.subscribe(subscriber);
    } else {
      Demand.refuse(subscriber, Demand.alreadyRead());
    }
  }

  @Override
  public void discard() {
    if (take()) {
      source.subscribe(new Canceller());
    }
  }

  private synchronized boolean take() {
    boolean first = !taken;
    taken = true;
    return first;
  }

  private static final class Canceller implements Flow.Subscriber<ByteBuffer> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.cancel();
    }

    @Override
    public void onNext(ByteBuffer data) {}

    @Override
    public void onError(Throwable cause) {}

    @Override
    public void onComplete() {}
  }
}
