package io.hv.http;

import io.hv.http.events.EventFeed;
import io.hv.loop.EventLoop;
import io.hv.timer.Scheduler;
import java.time.Duration;

/**
 * Server-sent events to one client, from {@link Response#events}. It ends, and its timers with it,
 * when it is closed, the client leaves or the server begins to shut down. A shutdown drops the
 * events for which a slow client's connection has had no room yet.
 *
 * <p>Every method is safe from any thread, and none blocks. A send returns false if its event will
 * not go: the stream has ended, or 8 MiB was already waiting for the client, which ends it. Watch
 * {@link #isWritable} to stay below that.
 */
public sealed interface EventStream extends Scheduler permits EventFeed {
  /**
   * What a program does with a stream. The callbacks run on the stream's loop, one at a time, and
   * never inside the call that caused them. If one throws, the loop's error handler hears of it and
   * the connection closes.
   */
  @FunctionalInterface
  interface Listener {
    /** Comes first, once the head is on its way. It never comes for HEAD. */
    void onOpen(EventStream events);

    /** Says that {@link #isWritable} is true again. */
    default void onWritable(EventStream events) {}

    /** Comes last, exactly once for each {@link #onOpen}. */
    default void onClose(EventStream events) {}
  }

  /** Sends an event for a browser's {@code onmessage}. Each line break arrives there as LF. */
  default boolean send(String data) {
    return send("", data);
  }

  /**
   * Sends an event with a name, or with none if that is empty.
   *
   * @throws IllegalArgumentException if the name has CR, LF or NUL
   */
  boolean send(String name, String data);

  /**
   * Sends an event with an id too, which a browser gives as {@code Last-Event-ID} when it connects
   * again.
   *
   * @throws IllegalArgumentException if the name or the id has CR, LF or NUL
   */
  boolean send(String name, String data, String id);

  /** Tells a browser how long to wait before it connects again, to the millisecond. */
  boolean retryAfter(Duration delay);

  /**
   * Returns false from when more than 64 KiB is waiting for the connection until {@link
   * Listener#onWritable}, and once the stream has ended.
   */
  boolean isWritable();

  /** Returns false once the stream has ended. */
  boolean isOpen();

  /** Delivers what was sent and ends the response. A browser then connects again. */
  void close();

  /** Returns the loop that runs its callbacks. */
  EventLoop loop();
}
