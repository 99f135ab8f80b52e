package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The default timeouts, on simulated time. */
class TimeoutTest {
  private final Simulation sim = Simulation.seeded(1);
  private final EventLoop loop = sim.loop("api");
  private final EventLoop user = sim.loop("user");
  private final Tap tap = new Tap();
  private final CompletableFuture<Reply> later = new CompletableFuture<>();
  private HttpServer server;

  @BeforeEach
  void start() {
    Router routes =
        new Router()
            .get("/", _ -> Response.text("hello"))
            .post("/", request -> Response.text(request.text()))
            .get("/slow", _ -> Reply.later(later))
            .get("/tap", _ -> Response.stream("a/b", tap))
            .get("/up", _ -> Response.upgrade("echo", (connection, in) -> connection.send(in)))
            .streaming(
                "PUT",
                "/lazy",
                100,
                request ->
                    Reply.later(
                        loop.delay(ofMinutes(4))
                            .thenApply(_ -> request.collect(r -> Response.text(r.text())))));
    server = HttpServer.on(loop).routes(routes).listen("api", 80);
  }

  @AfterEach
  void stop() {
    sim.close();
  }

  @Test
  void silentConnectionClosesWithoutAWordAfter30Seconds() {
    assertThat(new Client().closesAfter(ofSeconds(30))).isEmpty();
  }

  @Test
  void headThatTricklesGetsA408After30SecondsInAll() {
    Client client = new Client().send(head("GET /"));
    sim.runFor(ofSeconds(10));
    client.send("GET / HTTP/1.1\r\nX: ");
    client.connection.runEvery(ofSeconds(7), () -> client.send("a"));

    assertThat(client.closesAfter(ofSeconds(30))).contains("408").endsWith("took over 30 s\n");
  }

  @Test
  void keepAliveCountsFromTheLastReplyAndEmptyLinesDoNotRenewIt() {
    Client client = new Client();
    for (int i = 0; i < 10; i++) {
      client.send(head("GET /"));
      sim.runFor(ofSeconds(70));
    }
    client.send(head("GET /"));
    client.connection.runEvery(ofSeconds(20), () -> client.send("\r\n"));

    assertThat(client.closesAfter(ofSeconds(75)).split("200 OK", -1)).hasSize(12);
  }

  @Test
  void bodyMayBeSlowButNotStandStill() {
    Client client = new Client().send(head("POST /", "Content-Length: 100"));
    for (int i = 0; i < 20; i++) {
      sim.runFor(ofSeconds(55));
      client.send("a");
    }

    assertThat(client.closesAfter(ofSeconds(60))).startsWith("HTTP/1.1 408").endsWith("60 s\n");
  }

  @Test
  void bodyThatTheHandlerIsNotYetReadingIsSpared() {
    Client client = new Client().send(head("PUT /lazy", "Content-Length: 2") + "a");
    sim.runFor(ofSeconds(290));

    client.send("b");

    assertThat(client.closesAfter(ofSeconds(75))).startsWith("HTTP/1.1 200").endsWith("ab");
  }

  @Test
  void replyThatNeverComesEndsInA503AndALateOneIsDiscarded() {
    assertThat(new Client().send(head("GET /slow")).closesAfter(ofMinutes(5)))
        .startsWith("HTTP/1.1 503");

    later.complete(Response.stream("a/b", tap));
    sim.runFor(ofSeconds(1));

    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void quietStreamAndUpgradedConnectionAreSpared() {
    Client stream = new Client().send(head("GET /tap"));
    Client upgraded = new Client().send(head("GET /up", "Connection: upgrade", "Upgrade: echo"));

    sim.runFor(ofHours(2));
    tap.send("a");
    upgraded.send("b");
    sim.runFor(ofSeconds(1));

    assertThat(stream.received).endsWith("1\r\na\r\n");
    assertThat(upgraded.received).endsWith("\r\n\r\nb");
  }

  @Test
  void shutdownCutsAHandlerThatOutlastsTheGrace() {
    Client client = new Client().send(head("GET /slow"));
    sim.runFor(ofSeconds(1));

    CompletableFuture<Void> stopped = server.shutdown(ofSeconds(10));

    assertThat(client.closesAfter(ofSeconds(10))).isEmpty();
    assertThat(stopped).isCompleted();
  }

  @Test
  void dateTurnsOverOnTheSecondAndFollowsAClockThatIsSetBack() {
    Client client = new Client();
    sim.setWallClock(TimeStamp.of(Instant.parse("2027-01-04T12:00:00.700Z")));

    assertThat(client.date()).isEqualTo("Mon, 04 Jan 2027 12:00:00 GMT");
    sim.runFor(ofMillis(250));
    assertThat(client.date()).isEqualTo("Mon, 04 Jan 2027 12:00:01 GMT");
    sim.stepWallClock("api", ofHours(-1));
    sim.runFor(ofSeconds(1));
    assertThat(client.date()).isEqualTo("Mon, 04 Jan 2027 11:00:02 GMT");
  }

  private final class Client implements ConnectionHandler {
    final StringBuilder received = new StringBuilder();
    TcpConnection connection;
    boolean closed;

    Client() {
      TcpClient.on(user).handler(this).connect("api", 80);
      sim.runUntil(() -> connection != null);
    }

    Client send(String text) {
      connection.send(text);
      return this;
    }

    /** Checks when the server closes, to within 100 ms, and returns all that it has sent. */
    String closesAfter(Duration time) {
      sim.runFor(time.minusMillis(100));
      assertThat(closed).as("closed early, after %s", received).isFalse();
      sim.runFor(ofMillis(200));
      assertThat(closed).as("closed on time").isTrue();
      return received.toString();
    }

    String date() {
      received.setLength(0);
      send(head("GET /"));
      sim.runFor(ofMillis(100));
      return received.toString().replaceFirst("(?s).*Date: (.*?)\r.*", "$1");
    }

    @Override
    public void onOpen(TcpConnection opened) {
      connection = opened;
    }

    @Override
    public void onMessage(TcpConnection from, Buffer in) {
      received.append(in.readString());
    }

    @Override
    public void onClose(TcpConnection from, Throwable cause) {
      closed = true;
    }
  }
}
