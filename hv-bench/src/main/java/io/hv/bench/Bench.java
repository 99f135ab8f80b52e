package io.hv.bench;

import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Race;
import io.hv.bench.harness.Report;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.http.HttpTable;
import io.hv.bench.tcp.TcpTable;
import io.hv.bench.timers.TimerTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code hv bench} command. Tables go to standard output, progress to standard error. */
@Command(name = "hv bench", description = "Races hv against its peers and prints Markdown tables.")
public final class Bench implements Callable<Integer> {
  static final List<Table> TABLES =
      List.of(TimerTable.table(), HttpTable.table(), TcpTable.table());

  @Parameters(
      paramLabel = "NAME",
      description = "A table, a row, or the start of some rows' names. Default: everything.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "CONTENDER",
      description = "Run these contenders alone, such as hv,netty.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--rounds", description = "Rounds for each figure. Default: 3.")
  private int rounds = 3;

  @Option(names = "--seconds", description = "Length of a round. Default: 1 for http, else 0.5.")
  private @Nullable Double seconds;

  @Option(names = "--jvm", paramLabel = "FLAG", description = "One more flag for every JVM raced.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(names = "--list", description = "List the rows and their contenders; run nothing.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Exits with 0 when all was measured, whether or not the targets were met. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench())
            .setExecutionExceptionHandler(
                (failure, _, _) -> {
                  System.err.println("hv bench: " + failure.getMessage());
                  return 1;
                })
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (rounds < 1 || (seconds != null && !(seconds > 0))) {
      throw new IllegalArgumentException("--rounds and --seconds must be above 0");
    }
    for (Table table : Table.select(TABLES, names, only)) {
      if (list) {
        list(table);
      } else {
        race(table);
      }
    }
    return 0;
  }

  private void race(Table table) throws Exception {
    Duration length = seconds == null ? table.round() : Duration.ofNanos((long) (seconds * 1e9));
    Race race = new Race(rounds, length, jvmFlags);
    System.out.print(Report.head(table, race));
    for (Heat heat : table.heats()) {
      race.run(heat).forEach(result -> System.out.print(Report.lines(result)));
    }
    System.out.println();
  }

  private static void list(Table table) {
    System.out.println(table.name());
    for (Heat heat : table.heats()) {
      for (Row row : heat.rows()) {
        System.out.printf("  %-24s %s %s%n", row.name(), row.work(), heat.contenderNames());
      }
    }
  }
}
