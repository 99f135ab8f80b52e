package io.hv.examples;

import io.hv.time.Cron;
import io.hv.time.TimeStamp;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** Shows what a cron expression means by printing its next runs. */
@Command(name = "cron", description = "Prints the next runs of a cron expression.")
final class CronCommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "EXPRESSION",
      hideParamSyntax = true,
      description = "In quotes, as in \"30 2 * * MON-FRI\".")
  List<String> words = List.of();

  @Option(
      names = "--zone",
      converter = ZoneName.class,
      description = "A time zone, as in Europe/Zurich (default: this machine's).")
  ZoneId zone = ZoneId.systemDefault();

  @Option(names = "--count", paramLabel = "N", description = "How many runs (default: 5).")
  int count = 5;

  @Override
  public void run() {
    if (words.size() > 1) {
      throw new IllegalArgumentException(
          "put the expression in quotes, or the shell takes each * for a list of files");
    }
    Hv.checkRange("--count", count, 1, 10_000);
    Cron cron = Cron.parse(words.getFirst(), zone);
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss xxx", Locale.ROOT).withZone(zone);
    Optional<TimeStamp> run = cron.next(TimeStamp.now());
    for (int i = 0; i < count && run.isPresent(); i++) {
      System.out.println(format.format(run.get().toInstant()));
      run = cron.next(run.get());
    }
  }

  /** Reads a zone in any case, and with a space for an underscore. */
  static final class ZoneName implements ITypeConverter<ZoneId> {
    @Override
    public ZoneId convert(String text) {
      String name = text.strip().replace(' ', '_');
      try {
        return ZoneId.of(
            ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findAny()
                .orElse(name.toUpperCase(Locale.ROOT)));
      } catch (DateTimeException unknown) {
        throw new TypeConversionException(
            "'" + text + "' is not a time zone such as Europe/Zurich, UTC or +05:30");
      }
    }
  }
}
