package io.hv.bench.http;

import static io.hv.bench.harness.Contender.server;
import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.times;
import static io.hv.bench.harness.Target.within;

import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Once;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.harness.Tools;
import io.hv.bench.load.Dialogue;
import io.hv.bench.load.PingPong;
import io.hv.bench.load.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What an application asks of HTTP beyond plain text. */
public final class FeatureTable {
  private static final Sample SMALL = new Sample("1k", "1 KiB", 1 << 10, Wrk.CONNECTIONS);
  private static final Sample LARGE = new Sample("100m", "100 MiB", 100 << 20, 4);
  private static final Once<Path> FOLDER = new Once<>(FeatureTable::writeSamples);

  private FeatureTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    return new Table(
        "features",
        "HTTP features, for each request",
        Duration.ofSeconds(1),
        List.of(app(), files(), https(), Launch.heat()));
  }

  private static Heat app() {
    return Heat.warm(
        List.of(server("hv", HvHttp.class, "app"), server("vertx", VertxHttp.class, "app")),
        Stream.of(
                both("routes", "200 routes with parameters and a query", App.ROUTE),
                both("post", "a POST of 1 KiB, echoed", App.POST),
                both("stream", "a reply streamed in 8 chunks of 128 B", App.STREAM))
            .flatMap(List::stream)
            .toList());
  }

  private static List<Row> both(String name, String work, Call call) {
    return List.of(
        new Wrk(call, 1).row(name + "-plain", work, aheadOf("vertx")),
        new Wrk(call, 16).row(name + "-pipelined", work + ", pipelined", times(2, "vertx")));
  }

  private static Heat files() {
    return Heat.warm(
        Nginx.after(
            List.of(server("hv", HvHttp.class, "files", FOLDER::get)),
            () ->
                "location /static/ { alias \"%s/\"; sendfile on; tcp_nopush on; }"
                    .formatted(FOLDER.get())),
        List.of(SMALL.row(), LARGE.row()));
  }

  // Not wrk, whose handshakes could not be left out.
  private static Heat https() {
    return Heat.warm(
        List.of(
            server("hv", HvHttp.class, "tls", SelfSigned.STORE::get),
            server("netty", NettyHttp.class, "tls", SelfSigned.STORE::get)),
        List.of(
            new Row(
                "https",
                "keep-alive over TLS, 64 at a time",
                new PingPong(Call.PLAINTEXT.over(Dialogue::secure), 64, 1),
                Cost.figures(aheadOf("netty")))));
  }

  private static Path writeSamples() throws IOException {
    Path folder = Tools.scratchFolder();
    for (Sample sample : List.of(SMALL, LARGE)) {
      Files.writeString(folder.resolve(sample.file()), sample.content()).toFile().deleteOnExit();
    }
    return folder;
  }

  private record Sample(String name, String size, int bytes, int connections) {
    String file() {
      return name + ".txt";
    }

    String content() {
      return App.CHUNK.repeat(bytes / App.CHUNK.length());
    }

    Row row() {
      Call call = new Call(Call.head("GET", "/static/" + file(), ""), this::content, false);
      return new Wrk(call, 1, connections)
          .row("file-" + name, "a static file of " + size, within(20, "nginx"));
    }
  }
}
