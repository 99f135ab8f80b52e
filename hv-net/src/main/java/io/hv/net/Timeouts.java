package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.timer.Timer;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All of a connection's timeouts and its heartbeat, on one timer. It belongs to the loop.
 *
 * <p>Traffic only notes the time. The timer goes off when the nearest limit would have been reached
 * without any, and looks at what is left.
 */
final class Timeouts {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long DRAIN_NANOS = Duration.ofSeconds(30).toNanos();
  private static final long DRAIN_QUIET_NANOS = Duration.ofSeconds(2).toNanos();
  private static final long HURRIED_QUIET_NANOS = Duration.ofMillis(200).toNanos();

  private final Connection connection;
  private final Settings settings;
  private @Nullable Timer timer;
  private long lastReadNanos;
  private long lastWriteNanos;
  private boolean hurried;

  Timeouts(Connection connection, Settings settings) {
    this.connection = connection;
    this.settings = settings;
    lastReadNanos = connection.loop().nanoTime();
    lastWriteNanos = lastReadNanos;
  }

  void noteRead() {
    lastReadNanos = connection.loop().turnNanoTime();
  }

  void noteWrite() {
    lastWriteNanos = connection.loop().turnNanoTime();
  }

  /** Shortens the drain, since a shutdown is waiting for it. */
  void hurry() {
    hurried = true;
    rearm();
  }

  /** Called when the connection has changed so that another limit may apply. */
  void rearm() {
    EventLoop loop = connection.loop();
    long now = loop.nanoTime();
    long left = Math.min(drainLeft(now), writeLeft(now));
    left = Math.min(left, Math.min(readLeft(now), Math.min(idleLeft(now), heartbeatLeft(now))));
    if (left == NEVER) {
      cancel();
    } else if (timer == null) {
      // Timers run before I/O. Going through the task queue lets input that is waiting count.
      timer = loop.runAfter(Duration.ofNanos(left), () -> loop.core().offer(this::check));
    } else {
      timer.reset(Duration.ofNanos(left));
    }
  }

  void cancel() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  private void check() {
    long now = connection.loop().nanoTime();
    if (connection.place != null && Math.min(readLeft(now), idleLeft(now)) <= 0) {
      // It is we who have not been reading.
      connection.leaveLine();
    }
    if (writeLeft(now) <= 0) {
      // The kernel reports room only when there is much, so a slow reader shows by trying.
      connection.onReady(false, true);
    }
    if (drainLeft(now) <= 0) {
      connection.finish();
    } else if (writeLeft(now) <= 0) {
      connection.fail(timeout("the peer took no output", settings.writeNanos()));
    } else if (readLeft(now) <= 0) {
      connection.close(timeout("the peer sent nothing", settings.readNanos()));
    } else if (idleLeft(now) <= 0) {
      connection.close(timeout("the connection was idle", settings.idleNanos()));
    } else if (heartbeatLeft(now) <= 0) {
      noteWrite();
      connection.callBack(settings.heartbeat());
    }
    rearm();
  }

  private long drainLeft(long now) {
    boolean draining = connection.isDraining();
    long quiet = hurried ? HURRIED_QUIET_NANOS : DRAIN_QUIET_NANOS;
    return Math.min(
        left(draining, quiet, sinceTraffic(now)),
        left(draining, DRAIN_NANOS, now - lastWriteNanos));
  }

  private long writeLeft(long now) {
    return left(connection.hasBacklog(), settings.writeNanos(), now - lastWriteNanos);
  }

  private long readLeft(long now) {
    return left(connection.expectsInput(), settings.readNanos(), now - lastReadNanos);
  }

  private long idleLeft(long now) {
    boolean applies = connection.mayDeliver() && !connection.hasBacklog();
    return left(applies, settings.idleNanos(), sinceTraffic(now));
  }

  private long heartbeatLeft(long now) {
    boolean applies = connection.acceptsOutput() && !connection.hasBacklog();
    return left(applies, settings.heartbeatNanos(), now - lastWriteNanos);
  }

  private long sinceTraffic(long now) {
    return Math.min(now - lastReadNanos, now - lastWriteNanos);
  }

  private static long left(boolean applies, long limitNanos, long elapsedNanos) {
    return applies && limitNanos > 0 ? limitNanos - elapsedNanos : NEVER;
  }

  private static SocketTimeoutException timeout(String what, long nanos) {
    return new SocketTimeoutException(what + " for " + Text.of(Duration.ofNanos(nanos)));
  }
}
