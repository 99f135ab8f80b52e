package io.hv.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A child process whose output is kept in files, so that it never blocks on a pipe. */
final class Child implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Path out = Files.createTempFile("hv", ".out");
  private final Path err = Files.createTempFile("hv", ".err");
  private final Process process;

  Child(ProcessBuilder builder) throws IOException {
    // The JVM announces these on standard error, which the tests expect to be empty.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** Runs the hv command in the image that this build has made. */
  static Child hv(String... arguments) throws IOException {
    return hv(List.of(), List.of(arguments));
  }

  static Child hv(List<String> jvmOptions, List<String> arguments) throws IOException {
    return new Child(command(jvmOptions, arguments));
  }

  static ProcessBuilder command(List<String> jvmOptions, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("target/hv/bin/java"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-m", "io.hv.examples/io.hv.examples.Hv"));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  String out() throws IOException {
    return Files.readString(out);
  }

  String err() throws IOException {
    return Files.readString(err);
  }

  long pid() {
    return process.pid();
  }

  /** Waits for the standard output to contain {@code regex}, and fails if the child ends first. */
  MatchResult awaitOutput(String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex);
    await().atMost(PATIENCE).until(() -> !process.isAlive() || pattern.matcher(out()).find());
    assertThat(out()).as("standard error: %s", err()).containsPattern(pattern);
    return pattern.matcher(out()).results().findFirst().orElseThrow();
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE)).as("the child has ended").isTrue();
    return process.exitValue();
  }

  /** Checks that the child fails with this status and one line, and returns the line. */
  String awaitFailure(int status) throws IOException, InterruptedException {
    assertThat(awaitExit()).as("status; standard error: %s", err()).isEqualTo(status);
    assertThat(out()).isEmpty();
    assertThat(err()).hasLineCount(1);
    return err().strip();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(out);
    Files.delete(err);
  }
}
