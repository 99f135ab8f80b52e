package io.hv.http.body;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.codec.BodyDecoder;
import io.hv.loop.EventLoop;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a body as it arrives on a connection, which reads only while this {@link #wantsInput}.
 * The {@link Flow} methods work from any thread; the rest belongs to the loop.
 *
 * <pre>
 * UNCLAIMED -> FLOWING -> ENDED        the connection's choice:
 *     |           |         ^
 *     +-----------+--> UNWANTED -> DRAINING -> ENDED, or a close
 * </pre>
 */
public final class IncomingBody implements Arriving, Flow.Subscription, BodyDecoder.Receiver {
  private enum State {
    UNCLAIMED,
    FLOWING,
    UNWANTED,
    DRAINING,
    ENDED
  }

  private final EventLoop loop;
  private final BodyDecoder decoder;
  private final Runnable onChange;
  private State state = State.UNCLAIMED;
  private Flow.@Nullable Subscriber<? super ByteBuffer> subscriber;
  private @Nullable Throwable failure;
  private long demand;
  private long drainedBytes;
  private int collectedBytes;

  /** Runs {@code onChange} on the loop when a subscriber comes, asks for more or cancels. */
  public IncomingBody(EventLoop loop, BodyDecoder decoder, Runnable onChange) {
    this.loop = loop;
    this.decoder = decoder;
    this.onChange = onChange;
  }

  /** Wraps this for a message. Call it once, with the length that the head gives. */
  public Body toBody(long length) {
    return new StreamBody(this, length, false);
  }

  @Override
  public EventLoop loop() {
    return loop;
  }

  /** Returns how much memory a {@link Collector} has taken for it. */
  public int collectedBytes() {
    return collectedBytes;
  }

  void noteCollected(int bytes) {
    collectedBytes = bytes;
  }

  public boolean wantsInput() {
    return state == State.DRAINING || (state == State.FLOWING && demand > 0);
  }

  /** Returns whether it has a subscriber that is waiting for the rest. */
  public boolean isFlowing() {
    return state == State.FLOWING;
  }

  /** Returns how many bytes are still to come, or {@code Long.MAX_VALUE} if that is not known. */
  public long remainingBytes() {
    return decoder.remainingBytes();
  }

  /** Returns how many bytes have been drained, plus those that are known to be still to come. */
  public long leastUnwantedBytes() {
    long remaining = remainingBytes();
    return remaining == Long.MAX_VALUE ? drainedBytes : drainedBytes + remaining;
  }

  /** Returns whether all its bytes have been taken from the connection. */
  public boolean isComplete() {
    return decoder.isDone();
  }

  /**
   * Publishes what is wanted of the input, and returns the index of the first byte left over.
   *
   * @throws HttpException if the framing is wrong; the caller should then {@link #fail} this
   */
  public int read(byte[] bytes, int from, int to) {
    int next = decoder.decode(bytes, from, to, this);
    if (state == State.DRAINING) {
      drainedBytes += next - from;
    }
    completeIfDone();
    return next;
  }

  /** Notes that no more input will come. Throws like {@link #read} if that cuts it short. */
  public void endOfInput() {
    decoder.endOfInput();
    completeIfDone();
  }

  /** Reads the rest only to throw it away. Nobody can subscribe after this. */
  public void drain() {
    if (state == State.UNCLAIMED || state == State.UNWANTED) {
      state = State.DRAINING;
    }
  }

  /** Tells the subscriber, or one that comes later, that the rest will not arrive. */
  public void fail(Throwable cause) {
    if (state != State.ENDED) {
      failure = cause;
      var told = leave(State.ENDED);
      if (told != null) {
        told.onError(cause);
      }
    }
  }

  @Override
  public boolean onData(byte[] bytes, int from, int to) {
    if (subscriber != null) {
      demand--;
      subscriber.onNext(ByteBuffer.wrap(Arrays.copyOfRange(bytes, from, to)));
    }
    return wantsInput();
  }

  /** Returns the array of a piece that was published here: all of it, and nobody else's. */
  @SuppressWarnings("ByteBufferBackingArray")
  static byte[] arrayOf(ByteBuffer piece) {
    return piece.array();
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> next) {
    Loops.run(
        loop,
        () -> {
          if (state == State.UNCLAIMED) {
            state = State.FLOWING;
            subscriber = next;
            next.onSubscribe(this);
            onChange.run();
          } else {
            Demand.refuse(next, failure == null ? tooLate() : failure);
          }
        });
  }

  @Override
  public void request(long n) {
    Loops.run(
        loop,
        () -> {
          if (state == State.FLOWING) {
            if (n > 0) {
              demand = Demand.add(demand, n);
            } else {
              fail(Demand.notPositive(n));
            }
            onChange.run();
          }
        });
  }

  @Override
  public void cancel() {
    Loops.run(
        loop,
        () -> {
          if (state == State.FLOWING) {
            leave(State.UNWANTED);
            onChange.run();
          }
        });
  }

  private void completeIfDone() {
    if (decoder.isDone()) {
      var told = leave(State.ENDED);
      if (told != null) {
        told.onComplete();
      }
    }
  }

  private Flow.@Nullable Subscriber<? super ByteBuffer> leave(State next) {
    var former = subscriber;
    subscriber = null;
    state = next;
    return former;
  }

  private static IllegalStateException tooLate() {
    return new IllegalStateException(
        "the body was thrown away when the reply was sent: begin reading it before replying");
  }
}
