package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Child;
import io.hv.bench.load.SelfSigned;
import io.hv.bench.timers.Lateness;
import io.hv.http.Attribute;
import io.hv.http.Handler;
import io.hv.http.HttpServer;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.ReverseProxy;
import io.hv.http.Router;
import io.hv.loop.EventLoop;
import io.hv.net.Tls;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** hv, with every default. */
final class HvHttp {
  private HvHttp() {}

  /** Takes what to serve, and for some of those a path or a port. */
  static void main(String[] args) throws Exception {
    EventLoop loop = EventLoop.start("hv");
    Router routes = new Router().get(Plaintext.PATH, HvHttp::hello);
    HttpServer.Builder server = HttpServer.on(loop);
    switch (args[0]) {
      case "plaintext", "timers" -> {}
      case "app" -> addApp(routes);
      case "sizes" -> addSizes(routes, loop);
      case "files" -> routes.files("/static", Path.of(args[1]));
      case "tls" -> server.tls(Tls.server(SelfSigned.context(Path.of(args[1]))));
      case "proxy" ->
          routes = new Router().notFound(ReverseProxy.to("127.0.0.1:" + args[1]).build());
      default -> throw new IllegalArgumentException("no server is called " + args[0]);
    }
    int port = server.routes(routes).listen("127.0.0.1", 0).port();
    if (args[0].equals("timers")) {
      Child.serve(port, Lateness.on(loop));
    } else {
      Child.serve(port);
    }
  }

  private static Response hello(Request request) {
    return Response.text(Plaintext.TEXT);
  }

  private static void addEcho(Router routes) {
    routes.post("/echo", request -> Response.bytes(App.BINARY, request.bytes()));
  }

  private static void addSizes(Router routes, EventLoop loop) {
    addEcho(routes);
    routes.get(
        "/header", request -> number(request.header(SizeRows.LAST_HEADER).orElseThrow().length()));
    routes.post(
        "/form",
        request ->
            number(
                request.parts().stream()
                    .mapToLong(part -> part.body().length().orElseThrow())
                    .sum()));
    routes.get(
        "/deferred",
        request -> Reply.later(CompletableFuture.supplyAsync(() -> hello(request), loop)));
    routes.get("/blocking", Handler.blocking(HvHttp::hello));
    for (int depth : SizeRows.DEPTHS) {
      routes.mount("/filters" + depth, filtered(depth));
    }
  }

  private static Router filtered(int depth) {
    Attribute<Integer> count = Attribute.named("count");
    Router routes =
        new Router().get("/count", request -> number(request.attribute(count).orElseThrow()));
    for (int i = 0; i < depth; i++) {
      String header = "X-Filter-" + i;
      routes.filter(
          (request, next) ->
              next.handle(request.with(count, request.attribute(count).orElse(0) + 1))
                  .map(response -> response.withHeader(header, "passed")));
    }
    return routes;
  }

  private static Response number(long value) {
    return Response.text("" + value);
  }

  private static void addApp(Router routes) {
    addEcho(routes);
    routes.get(
        "/stream",
        _ -> Response.stream(App.BINARY, reader -> reader.onSubscribe(new Chunks(reader))));
    for (int i = 0; i < App.ROUTES; i++) {
      int route = i;
      routes.get(
          App.prefix(route) + "/{id}/parts/{part}",
          request ->
              Response.text(
                  App.answer(
                      route,
                      request.pathParam("id"),
                      request.pathParam("part"),
                      request.query("fields").orElse(""))));
    }
  }

  /** Publishes each chunk as soon as it is requested. */
  private static final class Chunks implements Flow.Subscription {
    private static final byte[] CHUNK = App.CHUNK.getBytes(US_ASCII);

    private final Flow.Subscriber<? super ByteBuffer> reader;
    private int left = App.CHUNKS;
    private long wanted;

    Chunks(Flow.Subscriber<? super ByteBuffer> reader) {
      this.reader = reader;
    }

    @Override
    public void request(long count) {
      boolean publishing = wanted > 0;
      wanted += Math.min(count, App.CHUNKS);
      for (; !publishing && wanted > 0 && left > 0; wanted--) {
        reader.onNext(ByteBuffer.wrap(CHUNK));
        if (--left == 0) {
          reader.onComplete();
        }
      }
    }

    @Override
    public void cancel() {
      left = 0;
    }
  }
}
