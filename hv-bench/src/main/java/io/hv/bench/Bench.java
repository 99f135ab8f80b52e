package io.hv.bench;

import static java.util.Map.entry;

import io.hv.bench.harness.Chart;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Race;
import io.hv.bench.harness.Report;
import io.hv.bench.harness.Result;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.http.FeatureTable;
import io.hv.bench.http.HttpTable;
import io.hv.bench.http.OutboundTable;
import io.hv.bench.http.SizeRows;
import io.hv.bench.tcp.TcpTable;
import io.hv.bench.timers.TimerTable;
import io.hv.bench.websocket.WebSocketTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code hv bench} command. Tables go to standard output, progress to standard error. */
@Command(name = "hv bench", description = "Races hv against its peers and prints Markdown tables.")
public final class Bench implements Callable<Integer> {
  static final List<Table> TABLES =
      withNio(
          TimerTable.table(),
          HttpTable.table(),
          FeatureTable.table(),
          OutboundTable.table(),
          WebSocketTable.table(),
          TcpTable.table(),
          sizes());

  /** The rows of the chart, wins or not, and their labels. */
  static final Map<String, String> HEADLINES =
      Map.ofEntries(
          entry("cancel-1m", "Cancel and add a timer, a million pending"),
          entry("push-1m", "Push a deadline back, a million pending"),
          entry("late-epoll", "Timer lateness, median"),
          entry("plain", "HTTP keep-alive, against the best peer"),
          entry("pipelined-browser", "HTTP pipelined, browser headers"),
          entry("idle-http", "Heap for an idle HTTP connection"),
          entry("routes-plain", "200 routes with parameters"),
          entry("file-1k", "Static file of 1 KiB"),
          entry("https", "HTTPS keep-alive"),
          entry("launch", "Launch to first answer"),
          entry("client", "HTTP client"),
          entry("proxy", "Reverse proxy"),
          entry("ws-text", "Small WebSocket messages"),
          entry("broadcast-1", "Broadcast to 5,000 WebSockets"),
          entry("echo-1k-x100", "TCP ping-pong of 1 KiB"),
          entry("frames-lines", "Lines over TCP"));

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

  @Option(names = "--seconds", description = "Length of a round. Default: 0.5 or 1, by table.")
  private @Nullable Double seconds;

  @Option(
      names = "--warm",
      paramLabel = "SECONDS",
      description = "The longest wait for a JIT compiler to fall quiet. Default: 20.")
  private int warming = 20;

  @Option(names = "--jvm", paramLabel = "FLAG", description = "One more flag for every JVM raced.")
  private List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Draw the ratios of the headline rows that run, as SVG.")
  private @Nullable Path chartFile;

  @Option(names = "--list", description = "List the rows and their contenders; run nothing.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Chart chart = new Chart(HEADLINES);

  /** Exits with 0 when all was measured, whether or not the targets were met. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench())
            .setExecutionExceptionHandler(
                (failure, _, _) -> {
                  System.err.println("hv bench: " + failure.getMessage());
                  return failure instanceof IllegalArgumentException
                      ? CommandLine.ExitCode.USAGE
                      : CommandLine.ExitCode.SOFTWARE;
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

  private static Table sizes() {
    return new Table(
        "sizes",
        "Small, usual and large",
        Duration.ofMillis(500),
        Stream.concat(Stream.of(SizeRows.heat(), TcpTable.sizes()), TimerTable.sizes().stream())
            .toList());
  }

  /** Adds a table that repeats each kind of work in which the driver has a part. */
  private static List<Table> withNio(Table... tables) {
    List<String> rows =
        List.of(
            "wake-sleep",
            "plain",
            "browser",
            "pipelined",
            "latency",
            "close",
            "late-load",
            "https",
            "ws-text",
            "echo-64-x1",
            "echo-1k-x100",
            "echo-1m-x1",
            "frames-lines",
            "idle-tcp");
    List<Heat> heats =
        Table.select(List.of(tables), rows, List.of("hv", "netty")).stream()
            .flatMap(table -> table.heats().stream())
            .map(Heat::onNio)
            .toList();
    Table nio =
        new Table("nio", "hv and Netty on NIO, with -Dhv.driver=nio", Duration.ofSeconds(1), heats);
    return Stream.concat(Stream.of(tables), Stream.of(nio)).toList();
  }

  private void race(Table table) throws Exception {
    Duration length = seconds == null ? table.round() : Duration.ofNanos((long) (seconds * 1e9));
    Race race = new Race(rounds, length, Duration.ofSeconds(warming), jvmFlags);
    System.out.print(Report.head(table, race));
    for (Heat heat : table.heats()) {
      for (Result result : race.run(heat)) {
        System.out.print(Report.lines(result));
        chart.add(result);
      }
      if (chartFile != null) {
        Files.writeString(
            chartFile, chart.svg()); // Each time, so that a later failure loses nothing.
      }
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
