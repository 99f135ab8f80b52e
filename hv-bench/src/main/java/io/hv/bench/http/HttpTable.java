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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** GET /plaintext. wrk saturates first, so servers are judged by their CPU time. */
public final class HttpTable {
  private static final String BARE = "GET /plaintext HTTP/1.1\r\nHost: localhost\r\n\r\n";
  private static final String BROWSER =
      """
      GET /plaintext HTTP/1.1
      Host: localhost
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

      """
          .replace("\n", "\r\n");
  private static final Load PLAIN = new Load("plain", "keep-alive", BARE, 1);
  private static final Load HEADERS =
      new Load("browser", "keep-alive, 10 browser headers", BROWSER, 1);
  private static final Load PIPELINED = new Load("pipelined-plain", "pipelined 16 deep", BARE, 16);
  private static final Load PIPELINED_HEADERS =
      new Load("pipelined-browser", "pipelined, browser headers", BROWSER, 16);

  private HttpTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    List<Contender> all = new ArrayList<>();
    all.add(server("hv", HvHttp.class, "epoll"));
    all.add(server("netty", NettyHttp.class, "epoll"));
    all.add(server("vertx", VertxHttp.class));
    all.add(server("activej", ActivejHttp.class));
    Nginx.ifInstalled().ifPresent(all::add);
    all.add(server("limit", LimitHttp.class));
    Target aheadOfAll = aheadOf("netty", "vertx", "activej", "nginx");
    Heat fastest =
        Heat.warm(
            all,
            List.of(
                PLAIN.row("", aheadOfAll, within(5, "limit")),
                HEADERS.row("", aheadOfAll, within(10, "limit")),
                PIPELINED.row("", times(2, "netty"), aheadOf("activej")),
                PIPELINED_HEADERS.row("", times(2, "netty"), times(1.3, "activej"))));
    Heat nio =
        Heat.warm(
            List.of(server("hv", HvHttp.class, "nio"), server("netty", NettyHttp.class, "nio")),
            List.of(PLAIN, HEADERS, PIPELINED, PIPELINED_HEADERS).stream()
                .map(load -> load.row("nio-", aheadOf("netty")))
                .toList());
    return new Table(
        "http", "HTTP, for each request", Duration.ofSeconds(1), List.of(fastest, nio));
  }

  private record Load(String name, String work, String request, int depth) {
    Row row(String prefix, Target... targets) {
      return new Row(
          prefix + name,
          work,
          new Wrk(request, depth, Plaintext.TEXT),
          new Figure("us CPU", targets),
          new Figure("us elapsed"));
    }
  }
}
