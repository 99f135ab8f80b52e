package io.hv.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import io.hv.timer.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
                  .get("/shared", _ -> Response.of(200).withBody(SHARED))
                  .get("/quiet", _ -> Response.events(_ -> {}))
                  .get("/flood", _ -> Response.events(OverloadTest::flood))
                  .mount(
                      "/zipped",
                      new Router()
                          .filter(Filter.gzip())
                          .get("/", _ -> Response.events(OverloadTest::flood))))
          .listen("api", 80);

  private List<String> uploadMany() {
    HttpClient client = HttpClient.on(user).build();
    Request upload = Request.post("http://api/", "a/b", SHARED);

    List<CompletableFuture<Response>> answers =
        IntStream.range(0, 12).mapToObj(_ -> client.send(upload)).toList();

    return answers.stream().map(answer -> sim.await(answer).text().strip()).distinct().toList();
  }

  @Test
  void someOfManyUploadsFinishAndTheRestHear503() {
    assertThat(uploadMany())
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

  @ParameterizedTest
  @ValueSource(strings = {"/flood", "/zipped"})
  void eventsThatNobodyReadsCount(String path) {
    askWithoutReading(path);

    assertThat(server.connectionCount()).isBetween(1, 4);
  }

  @Test
  void streamsThatHoldLittleOutliveAStormOfUploadsHoweverOldTheyAre() {
    List<TcpConnection> streams = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      TcpConnection stream =
          sim.await(TcpClient.on(user).handler((_, in) -> in.readBytes()).connectOnce("api", 80));
      stream.send("GET /quiet HTTP/1.1\r\nHost: api\r\nCookie: " + "c".repeat(600) + "\r\n\r\n");
      streams.add(stream);
    }
    sim.runFor(ofHours(1));

    assertThat(uploadMany()).anyMatch(answer -> answer.contains("short of memory"));

    assertThat(streams).hasSize(10).allMatch(TcpConnection::isOpen);
  }

  /** Three mebibytes, which is below the limit of one stream. */
  private static void flood(EventStream events) {
    String data = "x".repeat(64 * 1024);
    events.schedule(Schedule.every(ofMillis(10)).times(48), _ -> events.send(data));
  }

  private void askWithoutReading(String path) {
    for (int i = 0; i < 10; i++) {
      TcpConnection deaf =
          sim.await(TcpClient.on(user).handler((_, _) -> {}).connectOnce("api", 80));
      deaf.pauseReading();
      deaf.send("GET " + path + " HTTP/1.1\r\nHost: api\r\nAccept-Encoding: gzip\r\n\r\n");
    }
    sim.runFor(ofSeconds(1));
  }
}
