package io.hv.bench.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A name in the table, and the way to start its process. */
public record Contender(String name, Launcher launcher) {
  /** The name of the contender whose targets are judged. */
  public static final String HV = "hv";

  /** Starts a process and returns once it is ready. */
  @FunctionalInterface
  public interface Launcher {
    /** The flags are the same for every contender that is a JVM. */
    Entrant start(List<String> jvmFlags) throws IOException, InterruptedException;
  }

  /** A JVM that may use every core. Its {@code main} ends in a call to {@link Child}. */
  public static Contender jvm(String name, Class<?> main, String... args) {
    return new Contender(name, flags -> Entrant.jvm(java(flags, main, args)));
  }

  /** The same, held to the servers' core. */
  public static Contender server(String name, Class<?> main, String... args) {
    return new Contender(name, flags -> Entrant.jvm(Cores.forServer(java(flags, main, args))));
  }

  private static List<String> java(List<String> flags, Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), Child.class.getName(), main.getName()));
    command.addAll(List.of(args));
    return command;
  }
}
