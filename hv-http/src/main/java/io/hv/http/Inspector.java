package io.hv.http;

import io.hv.http.inspect.Metrics;
import io.hv.http.server.Site;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Function;

/**
 * Routes that show how a server and its loops are doing, to be {@linkplain Router#mount mounted}
 * where you like. {@code /} is a page of live plots, and {@code /metrics} has the same figures in
 * Prometheus's text format. They ask for no credentials: add a filter, or a port, of your own.
 */
public final class Inspector {
  private Inspector() {}

  /** Returns routes that report on the server that serves them. */
  public static Router routes() {
    return routes(request -> Site.of(request.exchange().orElseThrow()));
  }

  /** Returns routes that report on another server, so that they can have a private port. */
  public static Router routes(HttpServer watched) {
    Site site = watched.site;
    return routes(_ -> site);
  }

  private static Router routes(Function<Request, Site> watched) {
    return new Router()
        .get("/", _ -> page())
        .get(
            "/metrics",
            request ->
                Response.text(Metrics.of(watched.apply(request).traffic()))
                    .withHeader("Content-Type", Metrics.CONTENT_TYPE)
                    .withHeader("Cache-Control", "no-store"));
  }

  private static Response page() throws IOException {
    try (InputStream page =
        Objects.requireNonNull(Metrics.class.getResourceAsStream("page.html"))) {
      return Response.bytes("text/html; charset=utf-8", page.readAllBytes());
    }
  }
}
