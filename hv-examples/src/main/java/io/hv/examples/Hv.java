package io.hv.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code hv} command: picks an example, and turns its failures into one line and a status. */
@Command(
    name = "hv",
    description = "Runs hv's examples.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "In a checkout, './hv bench [NAME]' races hv against its peers.",
      "JAVA_OPTS reaches the JVM, as in JAVA_OPTS=-Dhv.driver=nio."
    })
public final class Hv {
  private static final List<Class<?>> EXAMPLES =
      List.of(
          WebServer.class,
          Serve.class,
          Chat.class,
          Todo.class,
          Echo.class,
          Proxy.class,
          KeyValue.class,
          CronCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Shows the version.")
  boolean version;

  private Hv() {}

  /** Exits with 0 on success, 1 if the example fails and 2 if the arguments are wrong. */
  public static void main(String[] args) {
    // No option has these types, and picocli would look for each by reflection.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    String[] words = args.length == 0 ? new String[] {"--help"} : args;
    System.exit(commandLine(words[0]).execute(words));
  }

  private static CommandLine commandLine(String firstWord) {
    CommandLine hv = new CommandLine(new Hv());
    String version = Hv.class.getModule().getDescriptor().rawVersion().orElseThrow();
    hv.getCommandSpec().version("hv " + version, "Java " + Runtime.version());
    // Reading an example's options is slow, so all are read only for help or to explain a mistake.
    EXAMPLES.stream()
        .filter(example -> example.getAnnotation(Command.class).name().equals(firstWord))
        .findFirst()
        .<List<Class<?>>>map(List::of)
        .orElse(EXAMPLES)
        .forEach(hv::addSubcommand);
    return hv.setExpandAtFiles(false) // @daily is a cron macro, not a file of arguments.
        .setParameterExceptionHandler((mistake, _) -> refuse(mistake))
        .setExecutionExceptionHandler(Hv::fail);
  }

  static void checkRange(String option, int value, int min, int max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(option + " " + value + " is not in " + min + "-" + max);
    }
  }

  private static int refuse(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String name = command.getCommandSpec().qualifiedName();
    report(command, mistake.getMessage() + " (see '" + name + " --help')");
    return ExitCode.USAGE;
  }

  /** Bad input and failed I/O are the user's to mend. All else is a bug, and keeps its stack. */
  private static int fail(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    int status =
        switch (failure) {
          case IllegalArgumentException _ -> ExitCode.USAGE;
          case IOException _, UncheckedIOException _ -> ExitCode.SOFTWARE;
          default -> throw failure;
        };
    report(command, Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    return status;
  }

  private static void report(CommandLine command, String message) {
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().println(name + ": " + message.replaceAll("\\p{Cc}+", " "));
  }
}
