package io.hv.bench.http;

import static io.hv.bench.harness.Contender.server;
import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.times;
import static io.hv.bench.harness.Target.within;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.harness.Target;
import io.hv.bench.load.Dialogue;
import io.hv.bench.load.Idle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** GET /plaintext. wrk saturates first, so servers are judged by their CPU time. */
public final class HttpTable {
  private static final Call BROWSER =
      Call.get(
          Plaintext.PATH,
          """
          User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0
          Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8
          Accept-Language: en-US,en;q=0.5
          Accept-Encoding: gzip, deflate, br, zstd
          Connection: keep-alive
          Cookie: session=6f1c2a9e4b7d48c3a05e91d27b3f8c64; theme=dark
          Upgrade-Insecure-Requests: 1
          Sec-Fetch-Dest: document
          Sec-Fetch-Mode: navigate
          Sec-Fetch-Site: none
          """,
          Plaintext.TEXT);
  private static final Call CLOSE = Call.get(Plaintext.PATH, "Connection: close\n", Plaintext.TEXT);

  private HttpTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    Row close = new Wrk(CLOSE, 1).row("close", "connect, one request, close", aheadOf("netty"));
    Row late =
        new Row(
            "late-load",
            "lateness of 0.2 to 2 ms timers beside " + Paced.RATE,
            Paced::lateness,
            new Figure("us p50", aheadOf("netty")),
            new Figure("us p99", aheadOf("netty")));
    return new Table(
        "http",
        "HTTP, for each request",
        Duration.ofSeconds(1),
        List.of(
            keepAlive(),
            Heat.warm(pair("plaintext", "close"), List.of(close)),
            Heat.warm(pair("timers", "timers"), List.of(late)),
            Idle.heat(
                "idle-http",
                "connections",
                pair("plaintext", "plaintext"),
                Call.PLAINTEXT.over(Dialogue::plain))));
  }

  private static Heat keepAlive() {
    List<Contender> all = new ArrayList<>(pair("plaintext", "plaintext"));
    all.add(server("vertx", VertxHttp.class, "plaintext"));
    all.add(server("activej", ActivejHttp.class));
    all.add(server("threads", ThreadsHttp.class));
    all.add(server("limit", LimitHttp.class));
    String location =
        "location = %s { default_type \"%s\"; return 200 \"%s\"; }"
            .formatted(Plaintext.PATH, Plaintext.TYPE, Plaintext.TEXT);
    Target aheadOfAll = aheadOf("netty", "vertx", "activej", "threads", "nginx");
    return Heat.warm(
        Nginx.after(all, () -> location),
        List.of(
            new Wrk(Call.PLAINTEXT, 1).row("plain", "keep-alive", aheadOfAll, within(5, "limit")),
            new Wrk(BROWSER, 1)
                .row("browser", "keep-alive, 10 browser headers", aheadOfAll, within(10, "limit")),
            new Wrk(Call.PLAINTEXT, 16)
                .row("pipelined-plain", "pipelined 16 deep", times(2, "netty"), aheadOf("activej")),
            new Wrk(BROWSER, 16)
                .row(
                    "pipelined-browser",
                    "pipelined, browser headers",
                    times(2, "netty"),
                    times(1.3, "activej")),
            new Row(
                "latency",
                "latency at " + Paced.RATE,
                Paced::latency,
                new Figure("us p50"),
                new Figure("us p99"))));
  }

  private static List<Contender> pair(String hv, String netty) {
    return List.of(server("hv", HvHttp.class, hv), server("netty", NettyHttp.class, netty));
  }
}
