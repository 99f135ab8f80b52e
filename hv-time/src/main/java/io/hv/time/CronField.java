package io.hv.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;

/**
 * Turns one field of a cron expression, in upper case, into a set of bits.
 *
 * <p>Bit n stands for the value n. The day fields use higher bits too: {@code L-k} is bit 32 + k,
 * and weekday d in week w of the month is bit 7w + d, where week 6 means the last.
 */
enum CronField {
  SECOND(0, 59),
  MINUTE(0, 59),
  HOUR(0, 23),
  DAY_OF_MONTH(1, 31),
  MONTH(1, 12),
  DAY_OF_WEEK(0, 6);

  private static final int LAST_DAY = 32;
  private static final int LAST_WEEK = 6;

  private final int min;
  private final int max;

  CronField(int min, int max) {
    this.min = min;
    this.max = max;
  }

  /** Returns every bit of {@link #DAY_OF_MONTH} that describes {@code date}. */
  static long dayOfMonthBits(LocalDate date) {
    return (1L << date.getDayOfMonth()) | (1L << (LAST_DAY + daysLeft(date)));
  }

  /** Returns every bit of {@link #DAY_OF_WEEK} that describes {@code date}. */
  static long dayOfWeekBits(LocalDate date) {
    int day = date.getDayOfWeek().getValue();
    long bits = weekdayBit(day, 0) | weekdayBit(day, (date.getDayOfMonth() + 6) / 7);
    return daysLeft(date) < 7 ? bits | weekdayBit(day, LAST_WEEK) : bits;
  }

  private static int daysLeft(LocalDate date) {
    return date.lengthOfMonth() - date.getDayOfMonth();
  }

  private static long weekdayBit(int day, int week) {
    return 1L << (7 * week + day % 7);
  }

  long parse(String list) {
    long bits = 0;
    for (String item : list.split(",", -1)) {
      bits |= item(item);
    }
    return bits;
  }

  private long item(String item) {
    if (this == DAY_OF_MONTH && item.equals("L")) {
      return 1L << LAST_DAY;
    }
    if (this == DAY_OF_MONTH && item.startsWith("L-")) {
      return 1L << (LAST_DAY + number(item.substring(2), "offset", 0, 30, ""));
    }
    if (this == DAY_OF_WEEK && item.length() > 1 && item.endsWith("L")) {
      return weekdayBit(value(item.substring(0, item.length() - 1)), LAST_WEEK);
    }
    if (this == DAY_OF_WEEK && item.contains("#")) {
      String[] parts = item.split("#", 2);
      return weekdayBit(value(parts[0]), number(parts[1], "week", 1, 5, ""));
    }
    return range(item);
  }

  private long range(String item) {
    int size = max - min + 1;
    String[] parts = item.split("/", 2);
    boolean stepped = parts.length == 2;
    int step = stepped ? number(parts[1], "step", 1, size, "") : 1;
    int from = min;
    int to = max;
    if (!parts[0].equals("*") && !parts[0].equals("?")) {
      String[] ends = parts[0].split("-", 2);
      boolean isRange = ends.length == 2 && !ends[0].isEmpty() && !ends[1].isEmpty();
      from = value(isRange ? ends[0] : parts[0]);
      to = isRange ? value(ends[1]) : stepped ? max : from;
    }
    // A range may wrap, as in FRI-MON. The same remainder folds Sunday's 7 into 0.
    int end = to < from ? to + size : to;
    long bits = 0;
    for (int value = from; value <= end; value += step) {
      bits |= 1L << (min + (value - min) % size);
    }
    return bits;
  }

  private int value(String text) {
    if (this == MONTH) {
      for (Month month : Month.values()) {
        if (abbreviates(text, month)) {
          return month.getValue();
        }
      }
      return number(text, "value", min, max, " or JAN-DEC");
    }
    if (this == DAY_OF_WEEK) {
      for (DayOfWeek day : DayOfWeek.values()) {
        if (abbreviates(text, day)) {
          return day.getValue() % 7;
        }
      }
      return number(text, "value", min, 7, " or SUN-SAT");
    }
    return number(text, "value", min, max, "");
  }

  private static boolean abbreviates(String text, Enum<?> name) {
    return text.length() >= 3 && name.name().startsWith(text);
  }

  private int number(String text, String role, int least, int most, String orNames) {
    int number = text.matches("\\p{Nd}{1,9}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      String field = name().toLowerCase(Locale.ROOT).replace('_', '-');
      throw new IllegalArgumentException(
          field + " " + role + " \"" + text + "\" is not in " + least + "-" + most + orNames);
    }
    return number;
  }
}
