package io.hv.time;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * A point on the wall clock.
 *
 * <p>The range is about 292,000 years either side of 1970. Arithmetic stops at its ends instead of
 * wrapping round, so "for ever from now" is still in the future.
 *
 * @param microseconds microseconds since 1970-01-01T00:00Z
 */
public record TimeStamp(long microseconds) implements Comparable<TimeStamp> {
  private static final long MICROS_PER_SECOND = 1_000_000;

  /**
   * Reads the system's wall clock. Code on a loop uses {@code loop.now()}, which tests can move.
   */
  public static TimeStamp now() {
    return of(Instant.now());
  }

  /** Converts an instant, dropping any fraction of a microsecond. */
  public static TimeStamp of(Instant instant) {
    return new TimeStamp(0).plus(instant.getEpochSecond(), instant.getNano() / 1000);
  }

  /**
   * Adds seconds, rounded to the nearest microsecond.
   *
   * @throws IllegalArgumentException if {@code seconds} is NaN or infinite
   */
  public TimeStamp plusSeconds(double seconds) {
    if (!Double.isFinite(seconds)) {
      throw new IllegalArgumentException("cannot add " + seconds + " seconds to a time stamp");
    }
    long whole = (long) seconds;
    return plus(whole, Math.round((seconds % 1) * MICROS_PER_SECOND));
  }

  /** Adds a duration, which may be negative, rounded up to a whole microsecond. */
  public TimeStamp plus(Duration duration) {
    return plus(duration.toSeconds(), (duration.toNanosPart() + 999) / 1000);
  }

  private TimeStamp plus(long seconds, long micros) {
    try {
      long added = Math.addExact(Math.multiplyExact(seconds, MICROS_PER_SECOND), micros);
      return new TimeStamp(Math.addExact(microseconds, added));
    } catch (ArithmeticException outOfRange) {
      return new TimeStamp(seconds < 0 || micros < 0 ? Long.MIN_VALUE : Long.MAX_VALUE);
    }
  }

  /** Returns the time from this stamp to {@code end}, negative if that is earlier. */
  public Duration until(TimeStamp end) {
    return Duration.between(toInstant(), end.toInstant());
  }

  /** Returns whether this is strictly earlier than {@code other}. */
  public boolean isBefore(TimeStamp other) {
    return microseconds < other.microseconds;
  }

  /** Returns whether this is strictly later than {@code other}. */
  public boolean isAfter(TimeStamp other) {
    return microseconds > other.microseconds;
  }

  /** Returns the same point as an instant. */
  public Instant toInstant() {
    return Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
  }

  /** Formats this in UTC, as in {@code 2027-01-04 19:40:57.123456}. */
  public String toFormattedString() {
    return toFormattedString(ZoneOffset.UTC);
  }

  /** Formats this as the local time in {@code zone}, without naming the zone. */
  public String toFormattedString(ZoneId zone) {
    return Format.LOCAL.format(toInstant().atZone(zone));
  }

  @Override
  public int compareTo(TimeStamp other) {
    return Long.compare(microseconds, other.microseconds);
  }

  /** Returns {@link #toFormattedString()}. */
  @Override
  public String toString() {
    return toFormattedString();
  }

  /** Apart, so that a program that formats nothing does not load the formatter. */
  private static final class Format {
    static final DateTimeFormatter LOCAL =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  }
}
