package io.hv.http.body;

import java.util.concurrent.Flow;

/** The rules of {@link Flow} that every publisher here shares. */
public final class Demand {
  private static final Flow.Subscription NONE =
      new Flow.Subscription() {
        @Override
        public void request(long n) {}

        @Override
        public void cancel() {}
      };

  private Demand() {}

  /** Returns a subscription that has nothing more to give. */
  public static Flow.Subscription none() {
    return NONE;
  }

  /** Adds a positive request. A total past {@code Long.MAX_VALUE} means no bound. */
  public static long add(long demand, long n) {
    return demand + n < 0 ? Long.MAX_VALUE : demand + n;
  }

  public static IllegalArgumentException notPositive(long n) {
    return new IllegalArgumentException("cannot request " + n + " buffers: ask for at least one");
  }

  public static void refuse(Flow.Subscriber<?> subscriber, Throwable cause) {
    subscriber.onSubscribe(NONE);
    subscriber.onError(cause);
  }

  static IllegalStateException alreadyRead() {
    return new IllegalStateException(
        "this body has been read or discarded: make a new one each time, or collect it first");
  }
}
