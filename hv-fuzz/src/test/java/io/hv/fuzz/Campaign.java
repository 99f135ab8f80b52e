package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs targets under Jazzer, each in a JVM of its own. A target's folder keeps its corpus, which
 * the next run builds on, its log, and any input that failed.
 */
public final class Campaign {
  private static final Pattern RUNS = Pattern.compile("Done (\\d+) runs");

  private static Target target;

  private Campaign() {}

  /** Takes the folder to work in, the targets or "all", and the seconds for each. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<Targets> chosen =
        args[1].equals("all")
            ? List.of(Targets.values())
            : Stream.of(args[1].split(",")).map(Targets::named).toList();
    boolean clean = true;
    for (Targets name : chosen) {
      clean &= fuzz(name, Path.of(args[0], name.toString()), Integer.parseInt(args[2]));
    }
    System.exit(clean ? 0 : 1);
  }

  private static boolean fuzz(Targets name, Path folder, int seconds)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    List<String> seeds = name.create().seeds();
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(corpus.resolve("seed-" + i), new Seed(seeds.get(i)).bytes());
    }
    Path log = folder.resolve("log.txt");
    int status =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+EnableDynamicAgentLoading",
                "-XX:-OmitStackTraceInFastThrow",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-classpath",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Campaign.class.getName(),
                "--target_args=" + name,
                "--instrumentation_includes="
                    + String.join(
                        File.pathSeparator,
                        "io.hv.http.**",
                        "io.hv.net.**",
                        "io.hv.time.**",
                        "io.netty.handler.codec.http.**"),
                "-max_total_time=" + seconds,
                "-max_len=" + Target.MAX_INPUT_BYTES,
                "-timeout=20",
                "corpus")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();
    Matcher runs = RUNS.matcher(Files.readString(log, ISO_8859_1));
    boolean clean = status == 0 && runs.find();
    System.out.printf("%-10s %s%n", name, clean ? runs.group(1) + " runs" : "FAILED: see " + log);
    return clean;
  }

  /** Jazzer calls this once, in the child. */
  public static void fuzzerInitialize(String[] args) {
    target = Targets.named(args[0]).create();
  }

  /** Jazzer calls this with each input. */
  public static void fuzzerTestOneInput(byte[] input) {
    try {
      target.check(input);
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("fails on \"" + Seed.show(input) + "\"", e);
    }
  }
}
