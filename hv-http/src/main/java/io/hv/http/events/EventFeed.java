package io.hv.http.events;

import io.hv.http.Body;
import io.hv.http.EventStream;
import io.hv.http.Headers;
import io.hv.http.HttpException;
import io.hv.http.Response;
import io.hv.http.body.Backlog;
import io.hv.http.body.Demand;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.timer.Schedule;
import io.hv.timer.Timer;
import io.hv.timer.TimerScope;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An event stream, as the subscription to a response's body. Any thread changes its fields under
 * its lock; {@link #settle} then acts on them, on the loop and outside the lock.
 *
 * <pre>
 *   NEW --first request--> OPEN --close(), overflow--> ENDING --last bytes taken--> ENDED
 * </pre>
 *
 * <p>A cancel ends it from any state.
 */
public final class EventFeed implements EventStream, Flow.Subscription, Backlog {
  private enum State {
    NEW,
    OPEN,
    ENDING,
    ENDED
  }

  private static final int HIGH_WATER_BYTES = 64 * 1024;
  private static final int LIMIT_BYTES = 8 << 20;

  /** The last keeps nginx from holding events back until it has a buffer full. */
  private static final Headers HEADERS =
      Headers.of(
          "Content-Type", "text/event-stream",
          "Cache-Control", "no-cache",
          "X-Accel-Buffering", "no");

  private final EventLoop loop;
  private final Duration keepAlive;
  private final Listener listener;
  private final Flow.Subscriber<? super ByteBuffer> subscriber;
  private final TimerScope timers;
  private State state = State.NEW;
  private Buffer waiting = Buffer.create();
  private @Nullable Throwable failure;
  private long demand;
  private boolean aboveMark;
  private boolean unsettled;
  private volatile Runnable growthListener = () -> {};

  /** Set on the loop, as the listener first hears of the stream. */
  private @Nullable Timer quiet;

  private EventFeed(
      EventLoop loop,
      Duration keepAlive,
      Listener listener,
      Flow.Subscriber<? super ByteBuffer> subscriber) {
    this.loop = loop;
    this.keepAlive = keepAlive;
    this.listener = listener;
    this.subscriber = subscriber;
    timers = new TimerScope(loop);
  }

  public static Response response(Duration keepAlive, Listener listener) {
    Objects.requireNonNull(listener, "listener");
    Flow.Publisher<ByteBuffer> source =
        subscriber -> {
          EventLoop loop = Loops.current();
          if (loop == null) {
            Demand.refuse(subscriber, new IllegalStateException("subscribe to events on a loop"));
          } else {
            subscriber.onSubscribe(new EventFeed(loop, keepAlive, listener, subscriber));
          }
        };
    return Response.of(200, HEADERS, Body.endless(source));
  }

  @Override
  public boolean send(String name, String data) {
    return write(EventText.name(name) + EventText.data(data));
  }

  @Override
  public boolean send(String name, String data, String id) {
    return write(EventText.name(name) + EventText.id(id) + EventText.data(data));
  }

  @Override
  public boolean retryAfter(Duration delay) {
    return write(EventText.retry(delay));
  }

  private synchronized boolean write(String text) {
    if (waiting.readableBytes() >= LIMIT_BYTES) {
      // As an HttpException, since a slow client is no error of the program's.
      fail(new HttpException(503, "the client is " + LIMIT_BYTES + " bytes of events behind"));
    }
    if (state != State.OPEN) {
      return false;
    }
    waiting.writeString(text);
    aboveMark |= waiting.readableBytes() > HIGH_WATER_BYTES;
    unsettle();
    return true;
  }

  @Override
  public synchronized void close() {
    if (state == State.OPEN) {
      state = State.ENDING;
      timers.close();
      unsettle();
    }
  }

  private synchronized void fail(Throwable cause) {
    if (state == State.OPEN) {
      failure = cause;
      waiting = Buffer.create();
      close();
    }
  }

  @Override
  public synchronized void request(long n) {
    state = state == State.NEW ? State.OPEN : state;
    if (n <= 0) {
      fail(Demand.notPositive(n));
    } else {
      demand = Demand.add(demand, n);
      unsettle();
    }
  }

  @Override
  public synchronized void cancel() {
    if (state != State.ENDED) {
      state = State.ENDED;
      waiting = Buffer.create();
      timers.close();
      Loops.queueOrRun(loop, this::announceClose);
    }
  }

  @Override
  public synchronized long heldBytes() {
    return waiting.readableBytes();
  }

  @Override
  public void onGrowth(Runnable listener) {
    growthListener = listener;
  }

  private void announceClose() {
    if (quiet != null) {
      listener.onClose(this);
    }
  }

  private void unsettle() {
    if (!unsettled) {
      unsettled = true;
      Loops.queue(loop, this::settle);
    }
  }

  private void settle() {
    if (quiet == null && isOpen()) {
      quiet = timers.runEvery(keepAlive, () -> write(EventText.KEEP_ALIVE));
      callBack(listener::onOpen);
    }
    ByteBuffer batch = takeBatch();
    if (batch != null && quiet != null) {
      quiet.reset(keepAlive);
      subscriber.onNext(batch);
    } else if (heldBytes() > 0) {
      growthListener.run();
    }
    if (regainWritability()) {
      callBack(listener::onWritable);
    }
    if (isDelivered()) {
      cancel();
      if (failure == null) {
        subscriber.onComplete();
      } else {
        subscriber.onError(failure);
      }
    }
  }

  private void callBack(Consumer<EventStream> callback) {
    try {
      callback.accept(this);
    } catch (RuntimeException | Error e) {
      fail(new HttpException(500, "the event stream's listener threw"));
      Loops.report(loop, e);
    }
  }

  private synchronized @Nullable ByteBuffer takeBatch() {
    unsettled = false;
    if (demand == 0 || waiting.isEmpty()) {
      return null;
    }
    demand--;
    ByteBuffer batch = ByteBuffer.wrap(waiting.readBytes());
    // A new buffer, so that a quiet stream keeps no room.
    waiting = Buffer.create();
    return batch;
  }

  private synchronized boolean regainWritability() {
    boolean regained =
        aboveMark && state == State.OPEN && waiting.readableBytes() <= HIGH_WATER_BYTES;
    aboveMark &= !regained;
    return regained;
  }

  private synchronized boolean isDelivered() {
    return state == State.ENDING && waiting.isEmpty();
  }

  @Override
  public synchronized boolean isWritable() {
    return state == State.OPEN && !aboveMark;
  }

  @Override
  public synchronized boolean isOpen() {
    return state == State.OPEN;
  }

  @Override
  public EventLoop loop() {
    return loop;
  }

  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    return timers.schedule(schedule, task);
  }
}
