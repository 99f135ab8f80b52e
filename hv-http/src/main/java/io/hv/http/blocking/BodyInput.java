package io.hv.http.blocking;

import io.hv.http.Body;
import io.hv.http.body.BytesBody;
import io.hv.http.body.Demand;
import io.hv.http.body.Loops;
import io.hv.http.body.StreamBody;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Reads a body on one thread that may block. Any thread may publish to it or close it. */
public final class BodyInput extends InputStream implements Flow.Subscriber<ByteBuffer> {
  /** The body has failed, with the cause that this carries. */
  static final class Broken extends IOException {
    private static final long serialVersionUID = 1;

    Broken(Throwable cause) {
      super("cannot read the body: " + cause.getMessage(), cause);
    }
  }

  /** Enough for the loop to read ahead while the reader works. */
  private static final int MAX_BUFFERS = 4;

  private final Queue<ByteBuffer> arrived = new ConcurrentLinkedQueue<>();
  private final Waiter waiter;
  private volatile Flow.Subscription subscription = Demand.none();
  private volatile @Nullable Throwable failure;
  private volatile boolean ended;
  private volatile boolean closed;
  private ByteBuffer current = ByteBuffer.allocate(0);

  private BodyInput(Waiter waiter) {
    this.waiter = waiter;
  }

  /** See {@link Body#inputStream}. */
  public static InputStream open(Body body) {
    if (body instanceof BytesBody bytes) {
      return new ByteArrayInputStream(bytes.array());
    }
    refuseALoop();
    BodyInput input = new BodyInput(new Waiter(StreamBody.loopOf(body)));
    Job.closeAtEnd(input::close);
    body.subscribe(input);
    return input;
  }

  private static void refuseALoop() {
    if (Loops.current() != null) {
      throw new IllegalStateException(
          "reading this body would block the loop: wrap the handler in Handler.blocking");
    }
  }

  @Override
  public int read() throws IOException {
    return fill() ? current.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (length == 0) {
      return 0;
    }
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(bytes, offset, count);
    return count;
  }

  /** Returns false at the end. */
  private boolean fill() throws IOException {
    while (closed || !current.hasRemaining()) {
      refuseALoop();
      waiter.until(() -> closed || ended || !arrived.isEmpty());
      if (closed) {
        throw new IOException("the body's stream is closed");
      }
      ByteBuffer next = arrived.poll();
      if (next == null) {
        Throwable cause = failure;
        if (cause != null) {
          throw new Broken(cause);
        }
        return false;
      }
      current = next;
      subscription.request(1);
    }
    return true;
  }

  @Override
  public int available() {
    return current.remaining();
  }

  @Override
  public void close() {
    closed = true;
    subscription.cancel();
    waiter.wake();
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    if (closed) {
      given.cancel();
    } else {
      given.request(MAX_BUFFERS);
    }
  }

  @Override
  public void onNext(ByteBuffer data) {
    arrived.add(data);
    waiter.wake();
  }

  @Override
  public void onError(Throwable cause) {
    failure = cause;
    onComplete();
  }

  @Override
  public void onComplete() {
    ended = true;
    waiter.wake();
  }
}
