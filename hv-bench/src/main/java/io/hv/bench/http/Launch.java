package io.hv.bench.http;

import static io.hv.bench.harness.Target.times;
import static java.util.stream.Collectors.joining;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** From launch to the first answer, on one core, with none of the flags of the other rows. */
final class Launch {
  private Launch() {}

  static Heat heat() {
    return Heat.cold(
        List.of(new Contender("hv", _ -> hv()), new Contender("netty", _ -> netty())),
        List.of(
            new Row(
                "launch",
                "launch to first answer, `hv webserver`",
                (server, _) -> firstAnswer(server),
                new Figure("ms", times(2, "netty")))));
  }

  private static Entrant hv() throws IOException {
    Path java = Path.of(System.getProperty("hv.image", "hv-examples/target/hv"), "bin", "java");
    if (!Files.isExecutable(java)) {
      throw new IOException(java + " is missing: use ./hv bench, or name an image in -Dhv.image");
    }
    return start(java.toString(), "-m", "io.hv.examples/io.hv.examples.Hv", "webserver", "--port");
  }

  // Netty is not made to search the other peers' jars.
  private static Entrant netty() throws IOException {
    String classPath =
        Arrays.stream(System.getProperty("java.class.path").split(":"))
            .filter(
                entry -> entry.matches(".*((netty|slf4j|hv-bench)[^/]*|hv-bench/target/classes)"))
            .collect(joining(":"));
    return start(
        Tools.jdk("java"),
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        classPath,
        NettyHttp.class.getName(),
        "port");
  }

  /** The command is given a port as its last word. */
  private static Entrant start(String... command) throws IOException {
    int port = Tools.freePort();
    List<String> whole = Stream.concat(Stream.of(command), Stream.of("" + port)).toList();
    return new Entrant(
        new ProcessBuilder(Cores.forServer(whole))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start(),
        port);
  }

  private static double[] firstAnswer(Entrant server) throws Exception {
    while (server.isAlive()) {
      try {
        Replies.check(server.port(), Call.PLAINTEXT, 1);
        return new double[] {server.age().toNanos() / 1e6};
      } catch (ConnectException _) {
        Thread.sleep(2);
      }
    }
    throw new IOException("it ended without listening");
  }
}
