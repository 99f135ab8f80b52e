package io.hv.endurance;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.http.Handler;
import io.hv.http.HttpServer;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.http.WebSocket;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Tls;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The child: one site over HTTP and HTTPS, with every limit at its default. It prints its two
 * ports, then a {@link Sample} for each line of input, and ends with its input.
 */
final class Server {
  static final int LARGE_BYTES = 100_000;
  static final Duration GRACE = Duration.ofSeconds(30);
  private static final int LOOPS = 2;

  private Server() {}

  static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    EventLoopGroup loops = EventLoopGroup.start(LOOPS);
    HttpServer.Builder site = HttpServer.on(loops).routes(routes(folder));
    HttpServer plain = site.listen(Child.HOST, 0);
    HttpServer secure = site.tls(Tls.server(Kit.tls(folder))).listen(Child.HOST, 0);
    Runnable stop =
        () -> {
          CompletableFuture.allOf(plain.shutdown(GRACE), secure.shutdown(GRACE)).join();
          loops.close();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(stop));
    System.out.println(plain.port() + " " + secure.port());
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
    while (in.readLine() != null) {
      System.out.println(Sample.take(plain.connectionCount() + secure.connectionCount()).line());
    }
    Runtime.getRuntime().halt(0);
  }

  private static Router routes(Path folder) {
    return new Router()
        .get("/hello", _ -> Response.text("hello"))
        .get("/large", _ -> Response.bytes("application/octet-stream", new byte[LARGE_BYTES]))
        .get("/slow", Server::slowly)
        .get("/blocking", Handler.blocking(_ -> Response.text("unblocked")))
        .get(
            "/endless",
            _ ->
                Response.output(
                    "application/octet-stream",
                    out -> {
                      while (true) {
                        out.write(new byte[8192]);
                      }
                    }))
        .post("/count", request -> Response.text("got " + request.bytes().length))
        .post("/parts", request -> Response.text("got " + request.parts().size()))
        .streaming("PUT", "/save", 1 << 20, request -> save(request, folder.resolve("saved")))
        .get(
            "/events",
            _ ->
                Response.events(
                    events -> {
                      events.send("first");
                      events.runEvery(Duration.ofSeconds(1), () -> events.send("tick"));
                    }))
        .get("/ws", request -> WebSocket.accept(request, (socket, text) -> socket.send(text)))
        .files("/files", folder.resolve(Kit.FILES));
  }

  private static Reply slowly(Request request) {
    return Reply.later(
        request.loop().delay(Duration.ofMillis(100)).thenApply(_ -> Response.text("late")));
  }

  private static Reply save(Request request, Path file) {
    return Reply.later(request.body().saveTo(file).thenApply(n -> Response.text("got " + n)));
  }
}
