package io.hv.time;

import java.text.Normalizer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The local times that a cron expression matches, apart from any zone. Each field is a set of bits,
 * laid out by {@link CronField}.
 *
 * @param eitherDay whether a day that matches just one of the two day fields will do
 */
record CronPattern(
    long seconds,
    long minutes,
    long hours,
    long days,
    long months,
    long weekdays,
    boolean eitherDay) {

  static CronPattern parse(String expression) {
    String text = plain(expression).strip();
    try {
      CronPattern pattern = of(expand(text.toUpperCase(Locale.ROOT).replaceAll("\\p{Pd}", "-")));
      if (!pattern.everOccurs()) {
        throw new IllegalArgumentException("it never occurs: none of its months has such a day");
      }
      return pattern;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "bad cron expression \"" + text.replaceAll("\\s+", " ") + "\": " + e.getMessage(), e);
    }
  }

  /**
   * Turns the no-break spaces and full-width signs of pasted text into ASCII. It goes a character
   * at a time, since the normalizer sorts a run of accents in quadratic time.
   */
  private static String plain(String text) {
    return text.codePoints()
        .mapToObj(c -> Normalizer.normalize(Character.toString(c), Normalizer.Form.NFKC))
        .collect(Collectors.joining());
  }

  private static String expand(String text) {
    if (!text.startsWith("@")) {
      return text;
    }
    return switch (text) {
      case "@YEARLY", "@ANNUALLY" -> "0 0 1 1 *";
      case "@MONTHLY" -> "0 0 1 * *";
      case "@WEEKLY" -> "0 0 * * 0";
      case "@DAILY", "@MIDNIGHT" -> "0 0 * * *";
      case "@HOURLY" -> "0 * * * *";
      default ->
          throw new IllegalArgumentException(
              "the macros are @yearly, @annually, @monthly, @weekly, @daily, @midnight and"
                  + " @hourly");
    };
  }

  private static CronPattern of(String text) {
    String tight = text.replaceAll("\\s+", " ").replaceAll(" ?, ?", ",");
    List<String> fields = new ArrayList<>(tight.isEmpty() ? List.of() : List.of(tight.split(" ")));
    if (fields.size() == 5) {
      fields.add(0, "0");
      return of(fields);
    }
    if (fields.size() != 6) {
      throw new IllegalArgumentException(
          "expected 5 fields (minute hour day-of-month month day-of-week), or 6 with seconds in"
              + " front, but found "
              + fields.size());
    }
    try {
      return of(fields);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          e.getMessage() + "; six fields have seconds in front, and no year or command behind", e);
    }
  }

  private static CronPattern of(List<String> fields) {
    return new CronPattern(
        CronField.SECOND.parse(fields.get(0)),
        CronField.MINUTE.parse(fields.get(1)),
        CronField.HOUR.parse(fields.get(2)),
        CronField.DAY_OF_MONTH.parse(fields.get(3)),
        CronField.MONTH.parse(fields.get(4)),
        CronField.DAY_OF_WEEK.parse(fields.get(5)),
        isRestricted(fields.get(3)) && isRestricted(fields.get(5)));
  }

  private static boolean isRestricted(String field) {
    return !field.startsWith("*") && !field.startsWith("?");
  }

  /** These 28 years hold all 14 calendars that a year can have. */
  private boolean everOccurs() {
    return LocalDate.of(2000, 1, 1).datesUntil(LocalDate.of(2028, 1, 1)).anyMatch(this::matches);
  }

  boolean coversEveryHour() {
    return Long.bitCount(hours) == 24;
  }

  /** Returns the first match at or after {@code from}, which is a whole second. */
  LocalDateTime firstFrom(LocalDateTime from) {
    LocalDateTime time = from;
    while (true) {
      if (!has(months, time.getMonthValue())) {
        time = time.toLocalDate().withDayOfMonth(1).plusMonths(1).atTime(LocalTime.MIDNIGHT);
      } else if (!matches(time.toLocalDate())) {
        time = time.toLocalDate().plusDays(1).atTime(LocalTime.MIDNIGHT);
      } else if (!has(hours, time.getHour())) {
        time = time.truncatedTo(ChronoUnit.HOURS).plusHours(1);
      } else if (!has(minutes, time.getMinute())) {
        time = time.truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
      } else if (!has(seconds, time.getSecond())) {
        time = time.plusSeconds(1);
      } else {
        return time;
      }
    }
  }

  private boolean matches(LocalDate date) {
    if (!has(months, date.getMonthValue())) {
      return false;
    }
    boolean day = (days & CronField.dayOfMonthBits(date)) != 0;
    boolean weekday = (weekdays & CronField.dayOfWeekBits(date)) != 0;
    return eitherDay ? day || weekday : day && weekday;
  }

  private static boolean has(long bits, int value) {
    return (bits & (1L << value)) != 0;
  }
}
