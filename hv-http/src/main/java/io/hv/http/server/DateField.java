package io.hv.http.server;

import io.hv.http.codec.Fields;
import io.hv.http.codec.HttpDate;
import io.hv.loop.EventLoop;
import io.hv.time.TimeStamp;
import io.hv.timer.Timer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * A loop's {@code Date} header, kept encoded so that a reply reads no clock. Timers throw it away
 * when it is out of date, and stop when there is no traffic.
 */
final class DateField {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final EventLoop loop;
  private @Nullable Fields field;
  private @Nullable Timer turnOver;
  private @Nullable Timer stepCheck;
  private boolean inUse;

  DateField(EventLoop loop) {
    this.loop = loop;
  }

  Fields get() {
    return field != null ? field : encode();
  }

  private Fields encode() {
    Instant second = loop.now().toInstant().truncatedTo(ChronoUnit.SECONDS);
    field = Fields.NONE.plus("Date", HttpDate.format(second));
    inUse = true;
    if (turnOver != null) {
      turnOver.cancel();
    }
    turnOver = loop.runAt(TimeStamp.of(second.plus(SECOND)), () -> field = null);
    if (stepCheck == null) {
      stepCheck = loop.runEvery(SECOND, this::check);
    }
    return field;
  }

  /** If the wall clock has been set back, the next second may be an hour away. */
  private void check() {
    field = null;
    if (!inUse && stepCheck != null && turnOver != null) {
      turnOver.cancel();
      stepCheck.cancel();
      stepCheck = null;
    }
    inUse = false;
  }
}
