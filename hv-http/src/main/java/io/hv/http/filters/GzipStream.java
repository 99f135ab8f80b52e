package io.hv.http.filters;

import io.hv.http.body.Demand;
import io.hv.http.body.Serial;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Compresses a stream, one buffer for each, so that nothing that was published is held back. One
 * more ends it, when that has been asked for. Safe on any thread.
 */
final class GzipStream implements Flow.Subscriber<ByteBuffer>, Flow.Subscription {
  private final Flow.Subscriber<? super ByteBuffer> reader;
  private final Serial serial = new Serial(null);
  private volatile Flow.Subscription source = Demand.none();

  /** Made on demand, as the body of an answer to HEAD is subscribed to only to be cancelled. */
  private @Nullable Compressor compressor;

  private long demand;
  private boolean complete;
  private boolean ended;

  GzipStream(Flow.Subscriber<? super ByteBuffer> reader) {
    this.reader = reader;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    source = given;
    reader.onSubscribe(this);
  }

  @Override
  public void request(long n) {
    if (n > 0) {
      change(() -> demand = Demand.add(demand, n));
    }
    source.request(n);
  }

  @Override
  public void cancel() {
    change(this::end);
    source.cancel();
  }

  @Override
  public void onNext(ByteBuffer data) {
    change(
        () -> {
          demand--;
          reader.onNext(ByteBuffer.wrap(compressor().flush(data)));
        });
  }

  @Override
  public void onError(Throwable cause) {
    change(
        () -> {
          end();
          reader.onError(cause);
        });
  }

  @Override
  public void onComplete() {
    change(() -> complete = true);
  }

  private void change(Runnable update) {
    serial.run(
        () -> {
          if (!ended) {
            update.run();
          }
          if (!ended && complete && demand > 0) {
            byte[] last = compressor().finish(ByteBuffer.allocate(0));
            end();
            reader.onNext(ByteBuffer.wrap(last));
            reader.onComplete();
          }
        });
  }

  private Compressor compressor() {
    if (compressor == null) {
      compressor = new Compressor();
    }
    return compressor;
  }

  private void end() {
    ended = true;
    if (compressor != null) {
      compressor.close();
    }
  }
}
