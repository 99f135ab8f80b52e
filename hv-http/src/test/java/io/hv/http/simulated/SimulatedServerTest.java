package io.hv.http.simulated;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.Handler;
import io.hv.http.HttpServer;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** An ordinary HttpServer, with its default settings, on the simulated driver. */
class SimulatedServerTest {
  private static final String LAST = " HTTP/1.1\r\nHost: api\r\nConnection: close\r\n\r\n";
  private static final String MORE = " HTTP/1.1\r\nHost: api\r\n\r\n";

  private static Simulation serving(long seed) {
    Simulation sim = Simulation.seeded(seed);
    sim.network().latency(ofMillis(1), ofMillis(40));
    Router routes =
        new Router()
            .get("/hello", _ -> Response.text("hello"))
            .get("/dice", request -> Response.text("" + request.loop().random().nextLong()))
            .get(
                "/report",
                request -> Reply.later(request.loop().offload(() -> Response.text("report"))))
            .streaming("PUT", "/pause", 1_000_000, Handler.blocking(SimulatedServerTest::pause))
            .post("/echo", request -> Response.bytes("text/plain", request.bytes()))
            .get(
                "/slow",
                request ->
                    Reply.later(
                        request.loop().delay(ofMinutes(2)).thenApply(_ -> Response.text("late"))));
    HttpServer.on(sim.loops("api", 4)).routes(routes).listen("api", 80);
    return sim;
  }

  /** Reads a little, waits a minute, and sends back the rest. */
  private static Response pause(Request request) throws Exception {
    InputStream in = request.body().inputStream();
    in.skipNBytes(5);
    request.loop().delay(ofMinutes(1)).join();
    return Response.output("text/plain", in::transferTo);
  }

  /** Sends text on a new connection, and gives all that comes back before it closes. */
  private static CompletableFuture<String> exchange(Simulation sim, String requests) {
    CompletableFuture<String> answer = new CompletableFuture<>();
    StringBuilder received = new StringBuilder();
    TcpClient.on(sim.loop("user"))
        .connectTimeout(ofMinutes(2))
        .handler(
            new ConnectionHandler() {
              @Override
              public void onOpen(TcpConnection connection) {
                connection.send(requests);
              }

              @Override
              public void onMessage(TcpConnection connection, Buffer in) {
                received.append(in.readString());
              }

              @Override
              public void onClose(TcpConnection connection, Throwable cause) {
                answer.complete(received.toString());
              }
            })
        .connect("api", 80);
    return answer;
  }

  @Test
  void pipelinedRepliesKeepTheirOrderHoweverReadsAreSplit() {
    for (long seed = 0; seed < 20; seed++) {
      try (Simulation sim = serving(seed)) {
        String requests = "GET /slow" + MORE + "GET /report" + MORE + "GET /hello" + LAST;

        assertThat(sim.await(exchange(sim, requests)))
            .as("seed " + seed)
            .containsSubsequence("\r\n\r\nlate", "\r\n\r\nreport", "\r\n\r\nhello");
        assertThat(sim.elapsed()).isBetween(ofMinutes(2), ofMinutes(2).plusSeconds(1));
      }
    }
  }

  @Test
  void aBodyLargerThanTheSocketBuffersComesBackIntact() {
    String body = "0123456789".repeat(100_000);
    try (Simulation sim = serving(1)) {
      String request = "POST /echo" + LAST.stripTrailing() + "\r\nContent-Length: 1000000\r\n\r\n";

      assertThat(sim.await(exchange(sim, request + body))).endsWith("\r\n\r\n" + body);
    }
  }

  @Test
  void aBlockingHandlerReadsWaitsAndWritesOnSimulatedTime() {
    String body = "0123456789".repeat(100_000);
    try (Simulation sim = serving(1)) {
      String request = "PUT /pause HTTP/1.0\r\nContent-Length: 1000000\r\n\r\n" + body;

      assertThat(sim.await(exchange(sim, request))).endsWith("\r\n\r\n" + body.substring(5));
      assertThat(sim.elapsed()).isBetween(ofMinutes(1), ofMinutes(2));
    }
  }

  @Test
  void theDateHeaderFollowsTheHostsWallClock() {
    try (Simulation sim = serving(1)) {
      sim.stepWallClock("api", ofHours(-1));
      sim.runFor(ofHours(3));

      assertThat(sim.await(exchange(sim, "GET /hello" + LAST)))
          .contains("Date: Tue, 01 Jan 2030 02:00:00 GMT");
    }
  }

  @Test
  void aRequestWaitsOutAPartition() {
    try (Simulation sim = serving(1)) {
      CompletableFuture<String> answer = exchange(sim, "GET /hello" + LAST);
      sim.network().partition("api", "user");
      sim.runFor(ofSeconds(90));
      assertThat(answer).isNotDone();

      sim.network().heal("api", "user");

      assertThat(sim.await(answer)).startsWith("HTTP/1.1 200").endsWith("hello");
    }
  }

  @Test
  void oneSeedGivesOneAnswerAtOneTime() {
    assertThat(roll(1)).isEqualTo(roll(1)).isNotEqualTo(roll(2));
  }

  private static String roll(long seed) {
    try (Simulation sim = serving(seed)) {
      return sim.await(exchange(sim, "GET /dice" + LAST)) + " after " + sim.elapsed();
    }
  }
}
