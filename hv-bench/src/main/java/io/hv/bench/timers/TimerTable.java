package io.hv.bench.timers;

import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.atMost;
import static io.hv.bench.harness.Target.times;
import static io.hv.bench.harness.Target.within;
import static io.hv.bench.timers.Million.COUNT;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Sizes;
import io.hv.bench.harness.Table;
import io.hv.bench.harness.Target;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Timers and tasks. Each row has new JVMs, so that it inherits no other row's heap or profile. */
public final class TimerTable {
  private static final Figure TURN = new Figure("ms", atMost(5));
  private static final Figure ALLOCATED = new Figure("B allocated");
  private static final List<Line> LINES =
      List.of(
          line(
              "cancel-1m",
              "cancel one and add one, 1,000,000 pending",
              "hv netty forkjoin executor treeset wheel",
              timers -> Pending.of(timers, COUNT)::cancelAndAdd,
              new Figure("ns", times(2, "netty"), aheadOf("wheel")),
              ALLOCATED),
          line(
              "cancel-1k",
              "cancel one and add one, 1,000 pending",
              "hv netty executor",
              timers -> Pending.of(timers, 1_000)::cancelAndAdd,
              new Figure("ns", times(1.5, "netty")),
              ALLOCATED),
          line(
              "push-1k",
              "push a deadline back, 1,000 pending",
              "hv netty",
              timers -> Pending.of(timers, 1_000)::pushBack,
              new Figure("ns", times(3, "netty")),
              ALLOCATED),
          line(
              "push-1m",
              "push a deadline back, 1,000,000 pending",
              "hv netty",
              timers -> Pending.of(timers, COUNT)::pushBack,
              new Figure("ns", times(3, "netty")),
              ALLOCATED),
          line(
              "fire",
              "fire 1,000,000 timers",
              "hv netty forkjoin executor",
              million(Million::fire),
              new Figure("ns", times(2, "netty", "forkjoin", "executor"))),
          line(
                  "heap",
                  "heap for each pending timer",
                  "hv netty executor",
                  timers -> _ -> Pending.heap(timers, COUNT),
                  new Figure("B", atMost(56)))
              .cold(),
          line(
              "late-epoll",
              "lateness of 0.2 to 2 ms timers",
              "hv netty executor",
              Lateness::on,
              new Figure("us p50", times(3, "netty", "executor")),
              new Figure("us p99", times(2, "netty", "executor"))),
          line(
              "late-1m",
              "lateness with 1,000,000 pending",
              "hv netty",
              timers -> {
                Pending.of(timers, COUNT);
                return Lateness.on(timers);
              },
              new Figure("us p50", times(3, "netty")),
              new Figure("us p99", times(2, "netty"))),
          line(
              "late-nio",
              "lateness on nio",
              "hv:nio netty:nio",
              Lateness::on,
              new Figure("us p50", times(3, "netty")),
              new Figure("us p99")),
          line(
              "late-spin",
              "lateness with 500 us of spin",
              "hv:spin",
              Lateness::on,
              new Figure("us p50", atMost(2)),
              new Figure("us p99")),
          line(
              "flood",
              "tasks from another thread, flooding",
              "hv netty netty-nio executor",
              timers -> length -> Tasks.flood(timers, length),
              new Figure("ns", within(5, "netty", "netty-nio")),
              ALLOCATED),
          line(
              "wake-sleep",
              "one task to a sleeping loop",
              "hv netty executor",
              Tasks::wake,
              new Figure("us p50", within(5, "netty", "executor")),
              new Figure("us p99")),
          line(
              "wake-spin",
              "one task to a loop with 500 us of spin",
              "hv:spin netty",
              Tasks::wake,
              new Figure("us p50", times(10, "netty")),
              new Figure("us p99")),
          line(
              "turn-spread",
              "longest turn, 1,000,000 timers due over 500 ms",
              "hv netty",
              million(million -> million.longestTurn(Duration.ofMillis(500))),
              TURN),
          line(
              "turn-dense",
              "longest turn, all due within 1 us in random order",
              "hv",
              million(million -> million.longestTurn(Duration.ofNanos(1_000))),
              TURN),
          line(
              "turn-same",
              "longest turn, all on one deadline (runAt)",
              "hv netty",
              million(Million::longestTurnOnOneDeadline),
              TURN));

  private static final List<Line> SIZES =
      Stream.concat(
              Sizes.of(
                  "deadline",
                  "add and fire a timer, %,d on one deadline",
                  TimerTable::oneDeadline,
                  1_000,
                  10_000,
                  100_000)
                  .stream(),
              Sizes.of("cron", "find a cron date, years away: %d", TimerTable::rareDate, 1, 4, 28)
                  .stream())
          .toList();

  private TimerTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    return new Table(
        "timers",
        "Timers and tasks",
        Duration.ofMillis(500),
        LINES.stream().map(Line::heat).toList());
  }

  /** Timers at three sizes. */
  public static List<Heat> sizes() {
    return SIZES.stream().map(Line::heat).toList();
  }

  private static Line oneDeadline(String name, String work, int count) {
    return line(name, work, "hv netty", timers -> Sized.oneDeadline(timers, count))
        .costed(aheadOf("netty"));
  }

  private static Line rareDate(String name, String work, int years) {
    return line(name, work, "hv", _ -> Sized.rareDate(years)).costed();
  }

  static Function<Timers<?>, Workload> workload(String row) {
    return Stream.concat(LINES.stream(), SIZES.stream())
        .filter(line -> line.row.name().equals(row))
        .findAny()
        .orElseThrow()
        .setUp;
  }

  /** The kinds are those of {@link TimerChild}. In the table, "hv:nio" is called "hv". */
  private static Line line(
      String name,
      String work,
      String kinds,
      Function<Timers<?>, Workload> setUp,
      Figure... figures) {
    List<Contender> contenders =
        Arrays.stream(kinds.split(" "))
            .map(kind -> Contender.jvm(kind.split(":", 2)[0], TimerChild.class, kind, name))
            .toList();
    return new Line(new Row(name, work, Entrant::round, figures), contenders, setUp, true);
  }

  private static Function<Timers<?>, Workload> million(Function<Million, double[]> round) {
    return timers -> {
      Million million = new Million(timers);
      return _ -> round.apply(million);
    };
  }

  private record Line(
      Row row, List<Contender> contenders, Function<Timers<?>, Workload> setUp, boolean warm) {
    Line cold() {
      return new Line(row, contenders, setUp, false);
    }

    /** For a workload that only counts, since it waits or has no clock of its own. */
    Line costed(Target... cpu) {
      Row.Measurement cost = (child, length) -> Cost.of(child, () -> child.round(length)[0]);
      return new Line(
          new Row(row.name(), row.work(), cost, Cost.figures(cpu)), contenders, setUp, warm);
    }

    Heat heat() {
      return new Heat(warm, contenders, List.of(row));
    }
  }
}
