package io.hv.http.server;

import io.hv.timer.Timer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All of a connection's timeouts, on one timer. Traffic only moves a number forward; the timer goes
 * off at a time that was once the deadline, and looks at whether it still is.
 */
final class Deadline implements Runnable {
  /** What the connection is waiting for. */
  enum Wait {
    FIRST_REQUEST,
    NEXT_REQUEST,
    REST_OF_HEAD,
    BODY,
    REPLY,
    /** Its own output: a stream may be quiet, and TCP times a peer that does not read. */
    NOTHING
  }

  private final ServerConnection connection;
  private Wait waitingFor = Wait.NOTHING;
  private long dueNanos;
  private long armedNanos;
  private @Nullable Timer timer;

  Deadline(ServerConnection connection) {
    this.connection = connection;
  }

  /** Starts the wait afresh if it is of another kind, or there has been progress. */
  void set(Wait next, boolean progress) {
    if (next == waitingFor && !progress) {
      return;
    }
    waitingFor = next;
    if (next != Wait.NOTHING) {
      dueNanos = connection.worker.loop.turnNanoTime() + limitNanos();
      if (timer == null || dueNanos - armedNanos < 0) {
        arm();
      }
    }
  }

  void cancel() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  @Override
  public void run() {
    timer = null;
    if (waitingFor == Wait.NOTHING) {
      return;
    }
    if (dueNanos - armedNanos > 0) {
      arm();
    } else {
      connection.onTimeout(waitingFor, Duration.ofNanos(limitNanos()));
    }
  }

  private void arm() {
    cancel();
    armedNanos = dueNanos;
    Duration left = Duration.ofNanos(dueNanos - connection.worker.loop.turnNanoTime());
    timer = connection.worker.loop.runAfter(left, this);
  }

  private long limitNanos() {
    Limits limits = connection.worker.limits;
    return switch (waitingFor) {
      case FIRST_REQUEST, REST_OF_HEAD -> limits.headNanos();
      case NEXT_REQUEST -> limits.keepAliveNanos();
      case BODY -> limits.bodyNanos();
      case REPLY -> limits.replyNanos();
      case NOTHING -> Long.MAX_VALUE;
    };
  }
}
