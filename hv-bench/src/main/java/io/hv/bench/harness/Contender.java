package io.hv.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A name in the table, and the way to start its process. */
public record Contender(String name, Launcher launcher) {
  /** The name of the contender whose targets are judged. */
  public static final String HV = "hv";

  /** Starts a process and returns once it is ready. */
  @FunctionalInterface
  public interface Launcher {
    /** The flags are the same for every contender that is a JVM. */
    Entrant start(List<String> jvmFlags) throws Exception;
  }

  /** A JVM that may use every core. Its {@code main} ends in a call to {@link Child}. */
  public static Contender jvm(String name, Class<?> main, String... args) {
    return new Contender(name, flags -> Entrant.jvm(java(flags, main, args)));
  }

  /** The same, held to the servers' core. */
  public static Contender server(String name, Class<?> main, String... args) {
    return new Contender(name, flags -> Entrant.jvm(Cores.forServer(java(flags, main, args))));
  }

  /** A server whose second argument, such as a file, is not made unless it runs. */
  public static Contender server(String name, Class<?> main, String first, Callable<?> second) {
    return new Contender(
        name, flags -> server(name, main, first, "" + second.call()).launcher.start(flags));
  }

  /** Starts a JVM on the load's core, for contenders to call. It ends when this one does. */
  public static Entrant upstream(Class<?> main) throws IOException {
    return Entrant.jvm(Cores.forLoad(java(List.of("--enable-native-access=ALL-UNNAMED"), main)));
  }

  Contender withFlag(String flag) {
    return new Contender(
        name, flags -> launcher.start(Stream.concat(flags.stream(), Stream.of(flag)).toList()));
  }

  private static List<String> java(List<String> flags, Class<?> main, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Tools.jdk("java"));
    command.addAll(flags);
    command.addAll(
        List.of(
            "-cp", System.getProperty("java.class.path"), Child.class.getName(), main.getName()));
    command.addAll(List.of(args));
    return command;
  }
}
