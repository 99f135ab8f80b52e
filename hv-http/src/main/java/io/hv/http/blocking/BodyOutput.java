package io.hv.http.blocking;

import io.hv.http.Body;
import io.hv.http.body.BytesBody;
import io.hv.http.body.Demand;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Publishes what a producer writes, and holds its thread while nothing is asked for. */
public final class BodyOutput implements Flow.Publisher<ByteBuffer> {
  private static final int BUFFER_BYTES = 32 * 1024;

  private final Body.Producer producer;
  private final Job job = Job.ofNewWriter();

  public BodyOutput(Body.Producer producer) {
    this.producer = producer;
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    job.beginWriter();
    EventLoop loop = Loops.nearest();
    if (loop != null) {
      subscriber.onSubscribe(new Pipe(loop, subscriber));
      return;
    }
    // With no loop there is no second thread, so the producer has to finish before anyone reads.
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Throwable failure = produce(all);
    if (failure == null) {
      new BytesBody(all.toByteArray()).subscribe(subscriber);
    } else {
      Demand.refuse(subscriber, failure);
    }
  }

  /** Returns what the producer threw. */
  private @Nullable Throwable produce(OutputStream out) {
    try {
      job.call(
          () -> {
            producer.writeTo(out);
            out.flush();
            return out;
          });
      return null;
    } catch (Throwable failure) {
      return failure;
    } finally {
      job.release();
    }
  }

  /** Closing it ends nothing, as a producer that throws closes its streams on the way out. */
  private final class Pipe extends OutputStream implements Flow.Subscription {
    private final EventLoop loop;
    private final Flow.Subscriber<? super ByteBuffer> subscriber;
    private final Waiter waiter;
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean begun = new AtomicBoolean();
    private volatile boolean ended;
    private volatile @Nullable Throwable misuse;

    Pipe(EventLoop loop, Flow.Subscriber<? super ByteBuffer> subscriber) {
      this.loop = loop;
      this.subscriber = subscriber;
      this.waiter = new Waiter(loop);
    }

    @Override
    public void request(long n) {
      if (n > 0) {
        demand.accumulateAndGet(n, Demand::add);
      } else {
        misuse = Demand.notPositive(n);
      }
      if (!begun.getAndSet(true)) {
        Loops.offload(loop, this::run);
      }
      waiter.wake();
    }

    @Override
    public void cancel() {
      ended = true;
      if (!begun.getAndSet(true)) {
        job.release();
      }
      waiter.wake();
    }

    private boolean run() {
      Throwable thrown = produce(new BufferedOutputStream(this, BUFFER_BYTES));
      Throwable failure = misuse == null ? thrown : misuse;
      if (!ended) {
        ended = true;
        if (failure == null) {
          subscriber.onComplete();
        } else {
          subscriber.onError(failure);
        }
      }
      return failure == null;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int at = offset, end = offset + length, next; at < end; at = next) {
        waiter.until(() -> ended || misuse != null || demand.get() > 0);
        if (ended || misuse != null) {
          throw new IOException("the rest of the body is not wanted: the peer may have left");
        }
        demand.decrementAndGet();
        next = at + Math.min(BUFFER_BYTES, end - at);
        subscriber.onNext(ByteBuffer.wrap(Arrays.copyOfRange(bytes, at, next)));
      }
    }
  }
}
