package io.hv.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.TemporalAdjusters;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A random five-field expression, built together with its meaning so that no parser is shared. */
final class RandomCron {
  private final Random random;
  private final Field minute;
  private final Field hour;
  private final Field day;
  private final Field month;
  private final Field weekday;

  private record Field(String text, Predicate<LocalDateTime> matches) {
    Field or(Field other) {
      return new Field(text + "," + other.text, matches.or(other.matches));
    }
  }

  RandomCron(Random random) {
    this.random = random;
    minute = field(0, 59, 1, LocalDateTime::getMinute);
    hour = field(0, 23, 2, LocalDateTime::getHour);
    day = random.nextInt(8) == 0 ? lastDay() : field(1, 31, 6, LocalDateTime::getDayOfMonth);
    month = field(1, 12, 8, LocalDateTime::getMonthValue);
    weekday =
        random.nextInt(8) == 0
            ? nthWeekday()
            : field(0, 6, 6, time -> time.getDayOfWeek().getValue() % 7);
  }

  String text() {
    return String.join(" ", minute.text, hour.text, day.text, month.text, weekday.text);
  }

  boolean matches(LocalDateTime time) {
    boolean byDay = day.matches.test(time);
    boolean byWeekday = weekday.matches.test(time);
    boolean starred = day.text.startsWith("*") || weekday.text.startsWith("*");
    return (starred ? byDay && byWeekday : byDay || byWeekday)
        && month.matches.test(time)
        && hour.matches.test(time)
        && minute.matches.test(time);
  }

  boolean coversEveryHour() {
    return IntStream.range(0, 24).allMatch(h -> hour.matches.test(LocalDate.EPOCH.atTime(h, 0)));
  }

  private Field field(int min, int max, int starsInTen, ToIntFunction<LocalDateTime> part) {
    if (random.nextInt(10) < starsInTen) {
      return new Field("*", time -> true);
    }
    Field first = item(min, max, part);
    return random.nextInt(3) == 0 ? first.or(item(min, max, part)) : first;
  }

  private Field item(int min, int max, ToIntFunction<LocalDateTime> part) {
    // Low values are favoured, since clocks change in the small hours.
    int from = random.nextInt(min, random.nextBoolean() ? min + 4 : max);
    int to = random.nextInt(from + 1, max + 1);
    int step = random.nextInt(2, 6);
    return switch (random.nextInt(4)) {
      case 0 -> steps("" + from, from, from, 1, part);
      case 1 -> steps(from + "-" + to, from, to, 1, part);
      case 2 -> steps(from + "-" + to + "/" + step, from, to, step, part);
      default -> steps("*/" + step, min, max, step, part);
    };
  }

  private static Field steps(
      String text, int from, int to, int step, ToIntFunction<LocalDateTime> part) {
    return new Field(
        text,
        time -> {
          int value = part.applyAsInt(time);
          return value >= from && value <= to && (value - from) % step == 0;
        });
  }

  private Field lastDay() {
    int before = random.nextInt(3);
    return new Field(
        before == 0 ? "L" : "L-" + before, time -> time.plusDays(before + 1L).getDayOfMonth() == 1);
  }

  private Field nthWeekday() {
    DayOfWeek name = DayOfWeek.of(random.nextInt(1, 8));
    int week = random.nextInt(5);
    var nth = TemporalAdjusters.dayOfWeekInMonth(week == 0 ? -1 : week, name);
    return new Field(
        name.getValue() + (week == 0 ? "L" : "#" + week), time -> time.with(nth).equals(time));
  }
}
