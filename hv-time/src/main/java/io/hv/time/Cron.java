package io.hv.time;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Objects;
import java.util.Optional;

/**
 * A crontab expression in a time zone. Immutable, and safe on any thread.
 *
 * <pre>
 * [second] minute hour day-of-month month day-of-week
 * </pre>
 *
 * <p>A field is {@code *}, {@code ?} or a list of values, names, ranges and steps, as in {@code
 * 1,15}, {@code MON-FRI} and {@code 0-30/5}. {@code L} is the month's last day and {@code L-2} two
 * days before it; {@code FRIL} is its last Friday and {@code FRI#2} its second. Sunday is 0 or 7.
 * When neither day field starts with {@code *} or {@code ?}, a day needs to match only one of them.
 * A macro such as {@code @daily} stands for a whole expression.
 *
 * <p>When the zone's clocks change, an expression that names its hours runs once: as the gap ends
 * if its time is skipped, and the first time if it is repeated. One that covers every hour keeps
 * its rhythm instead, running whenever the clock shows a matching time.
 */
public final class Cron {
  private static final long LAST_SECOND = Long.MAX_VALUE / 1_000_000;

  private final String expression;
  private final CronPattern pattern;
  private final ZoneId zone;
  private final ZoneRules rules;

  private Cron(String expression, ZoneId zone) {
    this.expression = expression.strip();
    this.pattern = CronPattern.parse(expression);
    this.zone = zone;
    this.rules = zone.getRules();
  }

  /**
   * Reads an expression whose times are local to {@code zone}. Case and spacing do not matter.
   *
   * @throws IllegalArgumentException if it is malformed, or names only days that do not exist
   */
  public static Cron parse(String expression, ZoneId zone) {
    return new Cron(
        Objects.requireNonNull(expression, "expression"), Objects.requireNonNull(zone, "zone"));
  }

  /**
   * Returns the first run strictly later than {@code after}, always a whole second. It is empty
   * only if that would be past the end of {@link TimeStamp}'s range.
   */
  public Optional<TimeStamp> next(TimeStamp after) {
    Instant now = Instant.ofEpochSecond(after.toInstant().getEpochSecond());
    Instant run = pattern.coversEveryHour() ? nextInRhythm(now) : nextOnce(now);
    return run.getEpochSecond() > LAST_SECOND ? Optional.empty() : Optional.of(TimeStamp.of(run));
  }

  /** Searches each stretch of constant offset in turn, so a repeated hour is searched twice. */
  private Instant nextInRhythm(Instant now) {
    Instant from = now.plusSeconds(1);
    LocalDateTime searchedFrom = LocalDateTime.MAX;
    LocalDateTime match = searchedFrom;
    while (true) {
      ZoneOffset offset = rules.getOffset(from);
      LocalDateTime shown = LocalDateTime.ofInstant(from, offset);
      // A rare date is many stretches away, and one search does for them all.
      if (shown.isBefore(searchedFrom) || shown.isAfter(match)) {
        searchedFrom = shown;
        match = pattern.firstFrom(shown);
      }
      Instant run = match.toInstant(offset);
      ZoneOffsetTransition change = rules.nextTransition(from);
      if (change == null || run.isBefore(change.getInstant())) {
        return run;
      }
      from = change.getInstant();
    }
  }

  /** Finds when the clock first reaches or jumps over a matching time that it has not yet shown. */
  private Instant nextOnce(Instant now) {
    LocalDateTime shown = LocalDateTime.ofInstant(now, zone);
    ZoneOffsetTransition overlap = rules.getTransition(shown);
    boolean repeating = overlap != null && !now.isBefore(overlap.getInstant());
    LocalDateTime run =
        pattern.firstFrom(repeating ? overlap.getDateTimeBefore() : shown.plusSeconds(1));
    ZoneOffsetTransition change = rules.getTransition(run);
    return change != null && change.isGap() ? change.getInstant() : run.atZone(zone).toInstant();
  }

  /** Returns the zone whose clocks the expression follows. */
  public ZoneId zone() {
    return zone;
  }

  /** Returns the expression and its zone, as in {@code 0 9 * * MON (Europe/Zurich)}. */
  @Override
  public String toString() {
    return expression + " (" + zone + ")";
  }
}
