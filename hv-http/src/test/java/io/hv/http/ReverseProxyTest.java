package io.hv.http;

import static io.hv.http.ScriptedServer.OK;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hv.http.HttpClientException.Stage;
import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A proxy on the host "edge", between the host "user" and its upstreams. */
class ReverseProxyTest extends CallerFixture {
  private final EventLoop edge = sim.loop("edge");

  ReverseProxyTest() {
    sim.network().addresses("near", "10.9.0.1");
    client = HttpClient.on(sim.loop("near")).timeout(ofMinutes(10)).gzip(false).build();
  }

  private HttpServer proxy(ReverseProxy.Builder proxy) {
    return HttpServer.on(edge).routes(new Router().notFound(proxy.build())).listen("edge", 80);
  }

  private HttpServer named(String host) {
    Router routes = new Router().route(Router.ANY_METHOD, "/", r -> Response.text(host + r.text()));
    return HttpServer.on(sim.loop(host)).routes(routes).listen(host, 80);
  }

  @Test
  void hopByHopHeadersAreDroppedBothWaysAndTheClientIsNamed() {
    ScriptedServer upstream =
        script()
            .saysAndCloses(
                "HTTP/1.1 201 Created\r\nConnection: x-hop, close\r\nX-Hop: 1\r\nKeep-Alive: 5\r\n"
                    + "Set-Cookie: a=1\r\nSet-Cookie: b=2\r\nDate: then\r\n\r\nmade");
    proxy(ReverseProxy.to("api"));
    Headers headers =
        Headers.of("Connection", "X-Mine, Upgrade", "x-mine", "1", "TE", "trailers", "Kept", "é")
            .plus("Upgrade", "h2c")
            .plus("Proxy-Authorization", "x")
            .plus("Forwarded", "for=1.1.1.1")
            .plus("X_Forwarded_For", "1.1.1.1");

    Response response = send(Request.get("http://edge/a%2Fb?c=..").withHeaders(headers));

    assertThat(upstream.heads.getFirst().lines())
        .containsExactly(
            "GET /a%2Fb?c=.. HTTP/1.1",
            "Kept: é",
            "User-Agent: hv",
            "Host: edge",
            "Forwarded: for=10.9.0.1;proto=http;host=\"edge\"",
            "X-Forwarded-For: 10.9.0.1",
            "X-Forwarded-Proto: http",
            "");
    assertThat(response.status()).isEqualTo(201);
    assertThat(response.text()).isEqualTo("made");
    assertThat(response.headers())
        .hasToString("Set-Cookie: a=1\nSet-Cookie: b=2\nDate: then\nTransfer-Encoding: chunked\n");
  }

  @Test
  void behindAnotherProxyItAddsToWhatThatSaid() {
    ScriptedServer upstream = script().says(OK);
    proxy(ReverseProxy.to("http://api/").trustForwarded(true).keepHost(false));
    Headers headers =
        Headers.of("Forwarded", "for=a", "X-Forwarded-For", "a", "X-Forwarded-Proto", "https");

    send(Request.get("http://edge/").withHeaders(headers));

    assertThat(upstream.heads.getFirst())
        .contains("Host: api\r\n", "Forwarded: for=a, for=10.9.0.1;", "For: a, 10.9.0.1\r\n")
        .contains("X-Forwarded-Proto: https\r\n")
        .containsOnlyOnce("X-Forwarded-Proto");
  }

  @Test
  void headKeepsTheLengthOrItsAbsence() {
    script().says("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n", "HTTP/1.1 200 OK\r\n\r\n");
    proxy(ReverseProxy.to("api"));

    assertThat(send(Request.of("HEAD", "http://edge/")).header("Content-Length")).contains("7");
    assertThat(send(Request.of("HEAD", "http://edge/")).header("Content-Length")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/a/../b, 400",
    "/a/%2e%2E, 400",
    "/a/..%2Fb, 400",
    "/a/..;/b, 400",
    "/a/..%23, 400",
    "/a..b/..c, 200"
  })
  void aPathThatClimbsIsNotPassedOn(String path, int status) {
    script().says(OK);
    proxy(ReverseProxy.to("api"));

    assertThat(get("http://edge" + path).status()).isEqualTo(status);
  }

  @Test
  void stoppingOneOfTwoUpstreamsLosesNoGet() {
    HttpServer one = named("one");
    named("two");
    proxy(ReverseProxy.to("one", "two"));
    assertThat(Stream.generate(() -> get("http://edge/").text()).limit(4))
        .containsExactly("one", "two", "one", "two");

    List<CompletableFuture<Response>> answers = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      answers.add(start("http://edge/"));
      sim.runFor(ofMillis(1));
      if (i == 100) {
        one.shutdown(Duration.ZERO);
      }
    }
    assertThat(answers).allSatisfy(a -> assertThat(sim.await(a).status()).isEqualTo(200));

    named("one");
    assertThat(Stream.generate(() -> get("http://edge/").text()).limit(2)).containsOnly("two");
    sim.runFor(ofSeconds(5));
    assertThat(Stream.generate(() -> get("http://edge/").text()).limit(2)).contains("one");
  }

  @Test
  void aPostGoesToTheNextUpstreamOnlyIfNothingWasSent() {
    named("two");
    proxy(ReverseProxy.to("api", "two"));
    assertThat(send(post("http://edge/", Body.of(" paid"))).text()).isEqualTo("two paid");

    script().then(TcpConnection::abort);
    sim.runFor(ofSeconds(6));
    assertThat(send(post("http://edge/", Body.empty())).status()).isEqualTo(502);
  }

  @Test
  void eachKindOfFailureHasItsStatusAndKeepsTheUpstreamSecret() {
    proxy(ReverseProxy.to("api").maxConnections(1).maxWaiting(0));
    Response refused = get("http://edge/");
    assertThat(refused.status()).isEqualTo(502);
    assertThat(refused.text()).doesNotContain("api");

    script().says("nonsense\r\n");
    assertThat(get("http://edge/").status()).isEqualTo(502);

    var unanswered = start("http://edge/");
    sim.runFor(ofSeconds(1));
    assertThat(get("http://edge/").status()).isEqualTo(503);
    assertThat(sim.await(unanswered).status()).isEqualTo(504);
    assertThat(sim.elapsed()).isBetween(ofSeconds(60), ofSeconds(61));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Content-Length: 9\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n1\r\nx"})
  void aResponseThatIsCutShortStaysCutShort(String rest) {
    script().saysAndCloses("HTTP/1.1 200 OK\r\n" + rest);
    proxy(ReverseProxy.to("api"));

    assertThat(failureOf(start("http://edge/")).stage()).isEqualTo(Stage.BODY);
  }

  @Test
  void bodiesStreamBothWaysWithBackPressure() {
    serve(new Router().streaming("POST", "/", 1L << 40, r -> Response.stream("a/b", r.body())));
    proxy(ReverseProxy.to("api"));
    Tap source = new Tap("x".repeat(10_000), 1000);

    Response response = sim.await(client.stream(post("http://edge/", Body.stream(source))));
    sim.runFor(ofSeconds(30));
    assertThat(source.requested).hasValueBetween(1, 600);

    assertThat(sim.await(response.body().collect(1 << 24)).length()).hasValue(10_000_000);
  }

  @Test
  void anUploadThatBreaksIsBrokenUpstreamToo() {
    List<String> received = new ArrayList<>();
    HttpServer upstream =
        serve(new Router().post("/", request -> Response.text("" + received.add(request.text()))));
    proxy(ReverseProxy.to("api"));
    Tap source = new Tap();
    var answer = client.send(post("http://edge/", Body.stream(source)));
    sim.runFor(ofSeconds(1));
    source.send("half");
    sim.runFor(ofSeconds(1));
    assertThat(upstream.connectionCount()).isOne();

    answer.cancel(false);
    sim.runFor(ofSeconds(1));

    assertThat(received).isEmpty();
    assertThat(upstream.connectionCount()).isZero();
  }

  @Test
  void anEventStreamEndsUpstreamWhenTheProxyShutsDown() {
    Tap feed = new Tap();
    serve(new Router().get("/", _ -> Response.stream("text/event-stream", Body.endless(feed))));
    HttpServer proxy = proxy(ReverseProxy.to("api"));
    var body = sim.await(client.stream(Request.get("http://edge/"))).body().collect(100);
    feed.send("data: 1\n\n");
    sim.runFor(ofSeconds(1));

    sim.await(proxy.shutdown(ofMinutes(1)));
    sim.runFor(ofSeconds(1));

    assertThat(body.resultNow().text()).isEqualTo("data: 1\n\n");
    assertThat(feed.cancelled).isTrue();
    assertThat(sim.elapsed()).isLessThan(ofSeconds(5));
  }

  @Test
  void theLoopCanCloseWithRequestsInProgress() {
    script().says(OK);
    proxy(ReverseProxy.to("api", "api").maxConnections(1));
    get("http://edge/");
    var answers = List.of(start("http://edge/"), start("http://edge/"));
    sim.runFor(ofSeconds(1));

    edge.close();
    sim.runFor(ofSeconds(1));

    assertThat(answers).allMatch(CompletableFuture::isDone);
  }

  @Test
  void anUpstreamWithAPathIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReverseProxy.to("http://api/v1"))
        .withMessageContaining("give http://api,");
  }

  @Test
  void aClientCannotHaveAFiltersHeaderDropped() {
    ScriptedServer upstream = script().says(OK);
    Router routes =
        new Router()
            .filter((request, next) -> next.handle(request.withHeader("X-Role", "guest")))
            .notFound(ReverseProxy.to("api").build());
    HttpServer.on(edge).routes(routes).listen("edge", 80);
    Headers headers = Headers.of("Connection", "x-role, X-Hop", "X-Role", "guest", "X-Hop", "1");

    send(Request.get("http://edge/").withHeaders(headers));

    assertThat(upstream.heads.getFirst()).containsOnlyOnce("X-Role: guest").doesNotContain("X-Hop");
  }

  @Test
  void norOneOfAWholeNewSet() {
    ScriptedServer upstream = script().says(OK);
    Filter demote =
        (request, next) ->
            next.handle(request.withHeaders(request.headers().with("X-Role", "guest")));
    Router routes = new Router().filter(demote).notFound(ReverseProxy.to("api").build());
    HttpServer.on(edge).routes(routes).listen("edge", 80);

    send(Request.get("http://edge/").withHeader("Connection", "x-role"));

    assertThat(upstream.heads.getFirst()).containsOnlyOnce("X-Role: guest");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 5000})
  void aClientThatIsGoneFreesItsConnectionOrItsPlaceInTheQueue(int patienceMillis) {
    ScriptedServer upstream = script();
    proxy(ReverseProxy.to("api").maxConnections(1));
    var first = start("http://edge/first");
    sim.runFor(ofMillis(50));
    var queued = start("http://edge/queued");
    sim.runFor(ofMillis(patienceMillis));

    queued.cancel(false);
    sim.runFor(ofSeconds(2));
    first.cancel(false);
    sim.runFor(ofSeconds(2));

    assertThat(upstream.heads).singleElement().asString().startsWith("GET /first ");
    assertThat(upstream.tcp.connectionCount()).isZero();
  }

  @Test
  void aClientThatHasOnlyStoppedSendingGetsItsAnswer() {
    script().then(connection -> connection.runAfter(ofSeconds(9), () -> connection.send(OK)));
    proxy(ReverseProxy.to("api"));
    StringBuilder heard = new StringBuilder();
    TcpConnection connection =
        sim.await(
            TcpClient.on(user)
                .handler((_, in) -> heard.append(in.readString()))
                .connectOnce("edge", 80));

    connection.send("GET / HTTP/1.1\r\nHost: edge\r\n\r\n");
    connection.shutdownOutput();
    sim.runFor(ofSeconds(10));

    assertThat(heard).startsWith("HTTP/1.1 200").endsWith("ok");
  }

  @Test
  void aSilentUpstreamDelaysOnlyTheFewRequestsThatTryItAgain() {
    named("one");
    named("two");
    proxy(ReverseProxy.to("one", "two"));
    sim.network().partition("edge", "one");
    start("http://edge/");
    sim.runFor(ofSeconds(11));

    int delayed = 0;
    for (int i = 0; i < 600; i++) {
      var answer = start("http://edge/");
      sim.runFor(ofMillis(100));
      delayed += answer.isDone() ? 0 : 1;
    }
    assertThat(delayed).isBetween(1, 12);

    sim.network().heal("edge", "one");
    sim.runFor(ofSeconds(20));
    assertThat(Stream.generate(() -> get("http://edge/").text()).limit(6))
        .filteredOn("one"::equals)
        .hasSize(3);
  }
}
