package io.hv.http;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What HTTP keeps for a client counts against the server's memory budget. */
class OverloadTest {
  private static final int MIB = 1 << 20;
  private static final Body SHARED = Body.of(new byte[3 * MIB]);

  @AutoClose private final Simulation sim = Simulation.seeded(1);
  private final EventLoop user = sim.loop("user");
  private final HttpServer server =
      HttpServer.on(sim.loop("api"))
          .tcp(tcp -> tcp.memoryBudget(8 * MIB).highWaterMark(1024))
          .routes(
              new Router()
                  .post("/", request -> Response.text("got " + request.bytes().length))
                  .get("/own", _ -> Response.bytes("a/b", new byte[3 * MIB]))
                  .get("/shared", _ -> Response.of(200).withBody(SHARED)))
          .listen("api", 80);

  @Test
  void someOfManyUploadsFinishAndTheRestHear503() {
    HttpClient client = HttpClient.on(user).build();
    Request upload = Request.post("http://api/", "a/b", SHARED);

    List<CompletableFuture<Response>> answers =
        IntStream.range(0, 12).mapToObj(_ -> client.send(upload)).toList();

    assertThat(answers.stream().map(answer -> sim.await(answer).text().strip()).distinct())
        .containsExactlyInAnyOrder(
            "got " + 3 * MIB, "the server is short of memory: try again later");
  }

  @Test
  void repliesThatNobodyReadsAreCut() {
    askWithoutReading("/own");

    assertThat(server.connectionCount()).isBetween(1, 2);
  }

  @Test
  void bodyThatRepliesShareCountsOnce() {
    askWithoutReading("/shared");

    assertThat(server.connectionCount()).isEqualTo(10);
  }

  private void askWithoutReading(String path) {
    for (int i = 0; i < 10; i++) {
      TcpConnection deaf =
          sim.await(TcpClient.on(user).handler((_, _) -> {}).connectOnce("api", 80));
      deaf.pauseReading();
      deaf.send("GET " + path + " HTTP/1.1\r\nHost: api\r\n\r\n");
    }
    sim.runFor(ofSeconds(1));
  }
}
