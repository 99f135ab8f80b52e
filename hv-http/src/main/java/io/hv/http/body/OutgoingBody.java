package io.hv.http.body;

import io.hv.http.codec.Encoder;
import io.hv.http.codec.Head;
import io.hv.net.TcpConnection;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a stream to a connection as that drains. The {@link Flow} methods work from any thread; the
 * rest belongs to the loop.
 *
 * <p>It asks for nothing until {@link #start}, so its owner can subscribe it first, see whether the
 * stream has {@linkplain #earlyFailure failed at once}, and only then write the head.
 */
public final class OutgoingBody implements Flow.Subscriber<ByteBuffer> {
  /** The exchange that the body belongs to. Called on the loop. */
  public interface Owner {
    /** Returns the loop's encoder, directed to the connection. */
    Encoder encoder();

    /** The whole body has been handed over, or with a cause, it never will be. */
    void onBodySent(@Nullable Throwable failure);
  }

  private record End(@Nullable Throwable failure) {}

  /** A publisher that always has more must let other connections have their turn. */
  private static final int MAX_BUFFERS_PER_TURN = 64;

  private final TcpConnection connection;
  private final Owner owner;
  private final long length;

  /** Holds one buffer and the end at most. Passing through it keeps them in order. */
  private final Queue<Object> signals = new ConcurrentLinkedQueue<>();

  private volatile Flow.@Nullable Subscription subscription;
  private volatile boolean ended;
  private boolean started;
  private boolean running;
  private boolean requested;
  private long sent;

  /** Takes the length as {@link Encoder#framing} does. */
  public OutgoingBody(TcpConnection connection, Owner owner, long length) {
    this.connection = connection;
    this.owner = owner;
    this.length = length;
  }

  public @Nullable Throwable earlyFailure() {
    return signals.peek() instanceof End end ? end.failure : null;
  }

  public boolean endsAtClose() {
    return length == Head.UNTIL_CLOSE;
  }

  /** Returns what its source is holding back. */
  public long heldBytes() {
    return subscription instanceof Backlog backlog ? backlog.heldBytes() : 0;
  }

  public void start() {
    started = true;
    run();
  }

  /** Sends what has been published and asks for more. Call it when the connection has drained. */
  public void run() {
    if (!started || running) {
      return;
    }
    running = true;
    try {
      pump();
    } catch (RuntimeException fromPublisher) {
      end(fromPublisher);
    } finally {
      running = false;
    }
  }

  private void pump() {
    for (int budget = MAX_BUFFERS_PER_TURN; !ended; ) {
      Object signal = signals.poll();
      Flow.Subscription source = subscription;
      if (signal instanceof ByteBuffer data) {
        requested = false;
        send(data);
      } else if (signal instanceof End end) {
        end(end.failure == null && sent < length ? wrongLength() : end.failure);
      } else if (source != null && !requested && connection.isWritable() && budget-- > 0) {
        requested = true;
        source.request(1);
      } else {
        owner.encoder().flush();
        if (budget < 0) {
          Loops.queue(connection.loop(), this::run);
        }
        return;
      }
    }
  }

  private void send(ByteBuffer data) {
    sent += data.remaining();
    if (length == Head.CHUNKED) {
      owner.encoder().chunk(data);
    } else if (length == Head.UNTIL_CLOSE || sent <= length) {
      owner.encoder().bytes(data);
    } else {
      end(wrongLength());
    }
  }

  private IllegalStateException wrongLength() {
    return new IllegalStateException(
        "a stream with a length of " + length + " bytes has published " + sent);
  }

  /** Ends a stream of unknown length cleanly, as if it had completed. */
  public void finish() {
    // Through the queue, where the publisher's last words may be waiting.
    Loops.queue(connection.loop(), this::onComplete);
  }

  /** Stops without a word to the owner. */
  public void cancel() {
    ended = true;
    Flow.Subscription source = subscription;
    if (source != null) {
      source.cancel();
    }
  }

  private void end(@Nullable Throwable failure) {
    if (ended) {
      return;
    }
    if (failure == null && length == Head.CHUNKED) {
      owner.encoder().lastChunk();
    }
    try {
      cancel();
    } finally {
      owner.onBodySent(failure);
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    if (given instanceof Backlog backlog) {
      // A send, even of nothing, has the connection count its memory again.
      backlog.onGrowth(() -> connection.send(BytesBody.EMPTY.array()));
    }
    if (ended) {
      given.cancel();
    } else {
      Loops.run(connection.loop(), this::run);
    }
  }

  @Override
  public void onNext(ByteBuffer data) {
    signal(data);
  }

  @Override
  public void onError(Throwable cause) {
    signal(new End(cause));
  }

  @Override
  public void onComplete() {
    signal(new End(null));
  }

  private void signal(Object signal) {
    if (!ended) {
      signals.add(signal);
      Loops.run(connection.loop(), this::run);
    }
  }
}
