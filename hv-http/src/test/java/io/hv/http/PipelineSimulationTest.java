package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PipelineSimulationTest {
  @Test
  void anyMixOfRequestsInAnySplitIsAnsweredOnceEachAndInOrder() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      StringBuilder requests = new StringBuilder();
      StringBuilder expected = new StringBuilder();
      for (int i = 0; i < 12; i++) {
        String body = "<" + i + "x".repeat(random.nextInt(300)) + ">";
        String path = new String[] {"/now", "/later", "/mirror", "/ignore"}[random.nextInt(4)];
        boolean chunked = path.matches("/now|/later") && random.nextBoolean();
        requests.append(
            chunked
                ? head("PUT " + path, "Transfer-Encoding: chunked")
                    + "%x\r\n%s\r\n0\r\nA: b\r\n\r\n".formatted(body.length(), body)
                : head("PUT " + path, "Content-Length: " + body.length()) + body);
        expected.append('|').append(path.equals("/ignore") ? "" : body);
      }

      assertThat(exchange(seed, requests.toString()).replaceAll("(?s)HTTP/1.1 200.*?\r\n\r\n", "|"))
          .as("seed %d", seed)
          .isEqualTo(expected.toString());
    }
  }

  /** Sends it all, half-closes, and returns what has come back when the server closes. */
  private static String exchange(int seed, String requests) {
    try (Simulation sim = Simulation.seeded(seed)) {
      sim.network().splitReads(true).latency(ofMillis(1), ofMillis(20));
      EventLoop loop = sim.loop("api");
      Handler echo = request -> Response.text(request.text());
      Router routes =
          new Router()
              .put("/now", echo)
              .streaming(
                  "PUT",
                  "/later",
                  999,
                  r -> Reply.later(loop.delay(ofMillis(9)).thenApply(_ -> r.collect(echo))))
              .streaming("PUT", "/mirror", 999, r -> Response.stream("a/b", r.body()))
              .streaming("PUT", "/ignore", 999, _ -> Response.of(200));
      HttpServer.on(loop).routes(routes).listen("api", 80);
      StringBuilder received = new StringBuilder();
      CompletableFuture<String> all = new CompletableFuture<>();
      ConnectionHandler client =
          new ConnectionHandler() {
            @Override
            public void onOpen(TcpConnection connection) {
              connection.send(requests);
              connection.shutdownOutput();
            }

            @Override
            public void onMessage(TcpConnection connection, Buffer in) {
              received.append(in.readString());
            }

            @Override
            public void onClose(TcpConnection connection, Throwable cause) {
              all.complete(received.toString());
            }
          };
      TcpClient.on(sim.loop("user")).handler(client).connect("api", 80);
      return sim.await(all);
    }
  }
}
