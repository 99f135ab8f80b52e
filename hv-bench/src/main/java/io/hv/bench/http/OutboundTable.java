package io.hv.bench.http;

import static io.hv.bench.harness.Contender.server;
import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.times;
import static io.hv.bench.harness.Target.within;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Once;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Clients and proxies. All call {@link LimitHttp}, on the load's core. */
public final class OutboundTable {
  private static final Once<Entrant> UPSTREAM =
      new Once<>(() -> Contender.upstream(LimitHttp.class));
  private static final String NGINX_LOCATION =
      """
      location / {
        proxy_pass http://plain;
        proxy_http_version 1.1;
        proxy_set_header Connection "";
        proxy_set_header Host $host;
        proxy_set_header Forwarded "for=$remote_addr;host=$host;proto=$scheme";
      }
      """;

  private OutboundTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    Callable<Integer> port = () -> UPSTREAM.get().port();
    Row client =
        new Row(
            "client",
            "the HTTP client, " + Callers.IN_FLIGHT + " requests at a time",
            (caller, length) -> Cost.of(caller, () -> caller.round(length)[0]),
            Cost.figures(aheadOf("vertx"), times(2, "jdk")));
    Row proxy =
        new Wrk(Call.PLAINTEXT, 1)
            .row("proxy", "the reverse proxy, keep-alive", within(20, "nginx"));
    return new Table(
        "outbound",
        "HTTP client and reverse proxy, for each request",
        Duration.ofSeconds(1),
        List.of(
            Heat.warm(
                Stream.of("hv", "vertx", "jdk")
                    .map(name -> server(name, Callers.class, name, port))
                    .toList(),
                List.of(client)),
            Heat.warm(
                Nginx.after(
                    List.of(server("hv", HvHttp.class, "proxy", port)),
                    () ->
                        "upstream plain { server 127.0.0.1:%s; keepalive 1024; keepalive_requests 1000000000; }"
                            .formatted(port.call()),
                    () -> NGINX_LOCATION),
                List.of(proxy))));
  }
}
