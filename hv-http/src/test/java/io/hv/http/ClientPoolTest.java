package io.hv.http;

import static io.hv.http.ScriptedServer.OK;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.HttpClientException.Stage;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.TcpConnection;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the client keeps, shares, replaces and gives up connections. */
class ClientPoolTest extends CallerFixture {
  private HttpServer slowServer() {
    return serve(
        new Router()
            .get(
                "/{n}",
                request ->
                    Reply.later(
                        api.delay(ofSeconds(1))
                            .thenApply(_ -> Response.text(request.pathParam("n"))))));
  }

  @Test
  void requestsWaitInOrderForABoundedPoolAndAnyMoreFailAtOnce() {
    HttpServer server = slowServer();
    client = HttpClient.on(user).maxConnections(2).maxWaiting(3).build();
    var answers = IntStream.range(0, 6).mapToObj(n -> start("http://api/" + n)).toList();

    assertThat(failureOf(answers.get(5)).stage()).isEqualTo(Stage.QUEUE);
    assertThat(sim.elapsed()).isZero();
    sim.runFor(ofMillis(2500));
    assertThat(answers.subList(0, 4)).allMatch(CompletableFuture::isDone);
    assertThat(answers.get(4)).isNotDone();
    for (int n = 0; n < 5; n++) {
      assertThat(sim.await(answers.get(n)).text()).isEqualTo("" + n);
    }
    assertThat(server.connectionCount()).isEqualTo(2);
  }

  @Test
  void aSurplusOfConnectionsIsClosedWhenItHasBeenIdle() {
    HttpServer server = slowServer();
    IntStream.range(0, 5).forEach(n -> start("http://api/" + n));
    sim.runFor(ofSeconds(2));
    assertThat(server.connectionCount()).isEqualTo(5);

    for (int i = 0; i < 40; i++) {
      get("http://api/0");
    }
    assertThat(server.connectionCount()).isOne();
    sim.runFor(ofSeconds(31));
    assertThat(server.connectionCount()).isZero();
  }

  @Test
  void anIdempotentRequestOnAStaleConnectionIsSentOnceMore() {
    ScriptedServer server = script().says(OK).then(TcpConnection::close).says(OK);
    get("http://api/");

    assertThat(get("http://api/").text()).isEqualTo("ok");

    server.then(TcpConnection::abort).then(TcpConnection::close).says(OK);
    assertThat(failureOf(start("http://api/")).stage()).isEqualTo(Stage.HEAD);
    assertThat(server.heads).hasSize(5);
  }

  @Test
  void aPostOnAStaleConnectionIsNotSentAgain() {
    ScriptedServer server = script().says(OK).then(TcpConnection::close).says(OK);
    get("http://api/");

    var answer = client.send(post("http://api/", Body.of("pay")));

    assertThat(failureOf(answer).stage()).isEqualTo(Stage.HEAD);
    assertThat(server.heads).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.1 200 OK\r\nConnection: Close\r\nContent-Length: 2\r\n\r\nok",
        "HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\nok",
        OK + "HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n"
      })
  void aConnectionThatIsNotFitForMoreIsNotUsedAgain(String reply) {
    ScriptedServer server = script().says(reply, OK);
    get("http://api/");
    sim.runFor(ofSeconds(1));

    assertThat(send(post("http://api/", Body.empty())).status()).isEqualTo(200);
    assertThat(server.accepted).isEqualTo(2);
  }

  @Test
  void eachWayOfNotConnectingIsNamed() {
    assertThat(failureOf(start("http://api:81/")))
        .hasMessageStartingWith("GET http://api:81/ failed while connecting")
        .hasMessageContaining("refused");
    assertThat(failureOf(start("http://nowhere/")).getCause())
        .isInstanceOf(UnknownHostException.class);

    sim.network().partition("api", "user");
    HttpClientException silence = failureOf(start("http://api/"));
    assertThat(silence.stage()).isEqualTo(Stage.CONNECT);
    assertThat(silence.isTimeout()).isTrue();
    assertThat(sim.elapsed()).isBetween(ofSeconds(10), ofSeconds(11));
  }

  @Test
  void theTimeoutCoversABodyThatTrickles() {
    ScriptedServer server =
        script()
            .then(
                connection -> {
                  connection.send("HTTP/1.1 200 OK\r\n\r\n");
                  connection.runEvery(ofSeconds(1), () -> connection.send("x"));
                });

    HttpClientException failure = failureOf(start("http://api/"));

    assertThat(failure.isTimeout()).isTrue();
    assertThat(failure).hasMessageEndingWith("body: it took longer than the timeout of 30 s");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(30));
    sim.runFor(ofSeconds(1));
    assertThat(server.tcp.connectionCount()).isZero();
  }

  @Test
  void cancellingFreesThePlaceAtEveryStage() {
    ScriptedServer server = script().then(_ -> {}).says(OK);
    client = HttpClient.on(user).maxConnections(1).build();
    var connecting = start("http://api/connecting");
    var sent = start("http://api/sent").orTimeout(2, SECONDS);
    var queued = start("http://api/queued");
    var last = start("http://api/last");

    sim.runFor(Duration.ZERO);
    connecting.cancel(false);
    sim.runFor(ofSeconds(1));
    queued.cancel(false);

    assertThat(sim.await(last).text()).isEqualTo("ok");
    assertThat(sent.exceptionNow()).isInstanceOf(TimeoutException.class);
    assertThat(server.heads).map(head -> head.split(" ", 3)[1]).containsExactly("/sent", "/last");
    assertThat(server.tcp.connectionCount()).isOne();
  }

  @Test
  void shutdownLetsRequestsFinishUntilTheGraceIsOver() {
    HttpServer server = slowServer();
    client = HttpClient.on(user).maxConnections(1).build();
    var answers = IntStream.range(0, 3).mapToObj(n -> start("http://api/" + n)).toList();

    var done = client.shutdown(ofMillis(1500));

    assertThat(failureOf(start("http://api/9"))).hasMessageEndingWith("the client has shut down");
    sim.await(done);
    assertThat(answers.get(0).resultNow().text()).isEqualTo("0");
    assertThat(failureOf(answers.get(1)).stage()).isEqualTo(Stage.HEAD);
    assertThat(failureOf(answers.get(2)).stage()).isEqualTo(Stage.QUEUE);
    sim.runFor(ofSeconds(1));
    assertThat(server.connectionCount()).isZero();
  }

  @Test
  void closingTheLoopFailsWhatIsInProgressAndWhatComesLater() {
    slowServer();
    client = HttpClient.on(user).maxConnections(1).build();
    get("http://api/0");
    var answers = List.of(start("http://api/1"), start("http://api/2"));
    sim.runFor(ofMillis(100));

    user.close();

    assertThat(answers).allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(start("http://api/3")).isCompletedExceptionally();
    client.close();
  }

  @Test
  void aRequestStaysOnTheLoopThatSentIt() {
    slowServer();
    EventLoopGroup loops = sim.loops("user", 3);
    client = HttpClient.on(loops).build();

    for (EventLoop loop : loops.loops().reversed()) {
      var stayed =
          loop.delay(Duration.ZERO)
              .thenCompose(_ -> start("http://api/0").thenApply(_ -> loop.isInLoopThread()));
      assertThat(sim.await(stayed)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void amidResetsAndCancelsNoAnswerIsMixedUpAndNoConnectionLeaks(long seed) {
    Random random = new Random(seed);
    HttpServer server =
        serve(
            new Router()
                .get("/{n}", r -> Response.stream("a/b", new Tap(r.pathParam("n"), 3)))
                .put("/{n}", r -> Response.text(r.text().repeat(3))));
    client = HttpClient.on(user).maxConnections(4).build();
    List<CompletableFuture<Response>> answers = new ArrayList<>();
    for (int n = 0; n < 300; n++) {
      Request put = Request.of("PUT", "http://api/" + n).withBody(Body.of("" + n));
      answers.add(random.nextBoolean() ? start("http://api/" + n) : client.send(put));
      sim.runFor(ofMillis(random.nextInt(5)));
      switch (random.nextInt(25)) {
        case 0 -> sim.network().resetConnections("api", "user");
        case 1, 2 -> answers.get(Math.max(0, n - random.nextInt(4))).cancel(false);
        default -> {}
      }
    }
    sim.await(client.shutdown(ofHours(1)));

    assertThat(sim.elapsed()).isLessThan(ofSeconds(10));
    assertThat(answers).filteredOn(CompletableFuture::isCompletedExceptionally).hasSizeLessThan(90);
    for (int n = 0; n < answers.size(); n++) {
      if (!answers.get(n).isCompletedExceptionally()) {
        assertThat(answers.get(n).resultNow().text()).isEqualTo(("" + n).repeat(3));
      }
    }
    sim.runFor(ofSeconds(1));
    assertThat(server.connectionCount()).isZero();
  }
}
