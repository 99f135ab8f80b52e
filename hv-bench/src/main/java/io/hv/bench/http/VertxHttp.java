package io.hv.bench.http;

import static java.util.Objects.requireNonNull;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.VertxLoop;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;

/**
 * Vert.x with encoded constants: core with no router for plain text, and Web for the application.
 */
final class VertxHttp {
  private static final CharSequence TEXT = HttpHeaders.createOptimized(Plaintext.TYPE);
  private static final CharSequence BINARY = HttpHeaders.createOptimized(App.BINARY);
  private static final CharSequence LENGTH =
      HttpHeaders.createOptimized("" + Plaintext.BYTES.length);
  private static final Buffer BODY = Buffer.buffer(Plaintext.BYTES);
  private static final Buffer CHUNK = Buffer.buffer(App.CHUNK);

  private CharSequence date = HttpHeaders.createOptimized(Plaintext.date());

  private VertxHttp(Vertx vertx) {
    vertx.setPeriodic(1000, _ -> date = HttpHeaders.createOptimized(Plaintext.date()));
  }

  /** Takes "plaintext", "app" or "sizes". */
  static void main(String[] args) {
    System.setProperty("vertx.disableWebsockets", "true");
    Child.serve(
        VertxLoop.listen(
            args[0].equals("sizes") ? VertxHttp::allowSizes : _ -> {},
            (vertx, server) -> {
              VertxHttp http = new VertxHttp(vertx);
              server.requestHandler(
                  switch (args[0]) {
                    case "app" -> http.app(vertx);
                    case "sizes" -> http.sizes(vertx);
                    default -> http::plaintext;
                  });
            }));
  }

  // Strict mode forbids a reply from a worker's thread.
  private static void allowSizes(HttpServerOptions options) {
    options.setMaxHeaderSize(32 << 10).setMaxFormFields(1_000).setStrictThreadMode(false);
  }

  private void plaintext(HttpServerRequest request) {
    if (Plaintext.PATH.equals(request.path())) {
      reply(request, TEXT).putHeader(HttpHeaders.CONTENT_LENGTH, LENGTH).end(BODY);
    } else {
      request.response().setStatusCode(404).end();
    }
  }

  private Router echo(Vertx vertx) {
    Router router = Router.router(vertx);
    router
        .post("/echo")
        .handler(BodyHandler.create(false))
        .handler(context -> reply(context.request(), BINARY).end(context.body().buffer()));
    return router;
  }

  private Router sizes(Vertx vertx) {
    Router router = echo(vertx);
    router
        .get("/header")
        .handler(
            context ->
                number(
                    context,
                    requireNonNull(context.request().getHeader(SizeRows.LAST_HEADER)).length()));
    router.post("/form").handler(this::form);
    router.get("/deferred").handler(context -> vertx.runOnContext(_ -> hello(context)));
    router.get("/blocking").blockingHandler(this::hello, false);
    for (int depth : SizeRows.DEPTHS) {
      Route route = router.get("/filters" + depth + "/count");
      for (int i = 0; i < depth; i++) {
        CharSequence header = HttpHeaders.createOptimized("X-Filter-" + i);
        route.handler(
            context -> {
              context.response().putHeader(header, "passed");
              context.put("count", context.get("count", 0) + 1).next();
            });
      }
      route.handler(context -> number(context, context.get("count", 0)));
    }
    return router;
  }

  // Not BodyHandler, which would write each file to disk.
  private void form(RoutingContext context) {
    long[] bytes = {0};
    HttpServerRequest request = context.request().setExpectMultipart(true);
    request.uploadHandler(file -> file.handler(piece -> bytes[0] += piece.length()));
    request.endHandler(
        _ -> {
          request.formAttributes().forEach((_, value) -> bytes[0] += value.length());
          number(context, bytes[0]);
        });
  }

  private void hello(RoutingContext context) {
    reply(context.request(), TEXT).end(BODY);
  }

  private void number(RoutingContext context, long value) {
    reply(context.request(), TEXT).end("" + value);
  }

  // Routes are tried in turn, so the two that are not about routing come first.
  private Router app(Vertx vertx) {
    Router router = echo(vertx);
    router.get("/stream").handler(this::stream);
    for (int i = 0; i < App.ROUTES; i++) {
      int route = i;
      router
          .get(App.prefix(route) + "/:id/parts/:part")
          .handler(
              context ->
                  reply(context.request(), TEXT)
                      .end(
                          App.answer(
                              route,
                              context.pathParam("id"),
                              context.pathParam("part"),
                              context.request().getParam("fields", ""))));
    }
    return router;
  }

  private void stream(RoutingContext context) {
    HttpServerResponse response = reply(context.request(), BINARY).setChunked(true);
    for (int i = 1; i < App.CHUNKS; i++) {
      response.write(CHUNK);
    }
    response.end(CHUNK);
  }

  private HttpServerResponse reply(HttpServerRequest request, CharSequence type) {
    return request
        .response()
        .putHeader(HttpHeaders.DATE, date)
        .putHeader(HttpHeaders.CONTENT_TYPE, type);
  }
}
