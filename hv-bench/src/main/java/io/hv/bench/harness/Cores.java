package io.hv.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Keeps a server on the first core that this process may use, and its load on the last. */
public final class Cores {
  private Cores() {}

  /** The command, held to the servers' core. */
  public static List<String> forServer(List<String> command) throws IOException {
    return pinned(allowed().replaceFirst("[-,].*", ""), command);
  }

  /** The command, held to the load's core. */
  public static List<String> forLoad(List<String> command) throws IOException {
    return pinned(loadCore(), command);
  }

  /** Holds the calling thread to the load's core while it does the work. */
  public static <T> T asLoad(Callable<T> work) throws Exception {
    String before = allowed();
    moveThisThread(loadCore());
    try {
      return work.call();
    } finally {
      moveThisThread(before);
    }
  }

  private static List<String> pinned(String core, List<String> command) {
    return Stream.concat(Stream.of("taskset", "-c", core), command.stream()).toList();
  }

  private static String loadCore() throws IOException {
    return allowed().replaceFirst(".*[-,]", "");
  }

  /** A list such as "0-3,8". */
  private static String allowed() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
  }

  private static void moveThisThread(String cores) throws IOException, InterruptedException {
    String thread = Path.of("/proc/thread-self").toRealPath().getFileName().toString();
    Tools.run(List.of("taskset", "-cp", cores, thread));
  }
}
