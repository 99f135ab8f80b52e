package io.hv.http.storm;

import static java.time.Duration.ofMinutes;

import io.hv.http.HttpClient;
import io.hv.http.HttpServer;
import io.hv.http.ReverseProxy;
import io.hv.http.Router;
import io.hv.loop.EventLoopGroup;
import java.util.ArrayList;
import java.util.List;

/** Serves routes on one host or, behind a reverse proxy, on one or two. */
final class Site {
  private Site() {}

  /** Returns the host to call. */
  static String open(Storm storm, Router routes) {
    listen(storm, "api", routes);
    if (storm.dice.oneIn(2)) {
      return "api";
    }
    List<String> upstreams = new ArrayList<>(List.of(storm.tuning.url("http", "api")));
    if (storm.dice.oneIn(2)) {
      listen(storm, "spare", routes);
      upstreams.add(storm.tuning.url("http", "spare"));
    }
    ReverseProxy proxy = storm.tuning.caller(ReverseProxy.to(upstreams)).build();
    listen(storm, "proxy", new Router().notFound(proxy));
    return "proxy";
  }

  private static void listen(Storm storm, String host, Router routes) {
    HttpServer server =
        storm.tuning.http(HttpServer.on(storm.loops(host))).routes(routes).listen(host, 80);
    storm.manage(host, server::shutdown);
    storm.atEnd(() -> storm.ledger.check(server.connectionCount() == 0, "%s counts some", host));
  }

  static HttpClient client(Storm storm, EventLoopGroup loops) {
    HttpClient.Builder builder = storm.tuning.caller(HttpClient.on(loops)).timeout(ofMinutes(5));
    storm.tuning.timeout(builder::timeout);
    storm.tuning.limit(100, 10_000, builder::maxBodyBytes);
    HttpClient client = builder.build();
    storm.manage("the client", client::shutdown);
    return client;
  }
}
