package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;

/** A publisher that a test works by hand, or that pours out the same text whenever it is asked. */
final class Tap implements Flow.Publisher<ByteBuffer>, Flow.Subscription {
  final AtomicLong requested = new AtomicLong();
  volatile boolean cancelled;
  private final String poured;
  private final long times;
  private volatile Flow.Subscriber<? super ByteBuffer> subscriber;

  Tap() {
    this(null, 0);
  }

  /** This one relies on being asked for one buffer at a time. */
  Tap(String poured, long times) {
    this.poured = poured;
    this.times = times;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> next) {
    subscriber = next;
    next.onSubscribe(this);
  }

  @Override
  public void request(long n) {
    long total = requested.addAndGet(n);
    if (poured != null && total <= times) {
      send(poured);
    } else if (poured != null) {
      complete();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
  }

  void send(String text) {
    subscriber.onNext(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  void complete() {
    subscriber.onComplete();
  }

  void fail(Throwable cause) {
    subscriber.onError(cause);
  }
}
