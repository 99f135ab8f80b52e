package io.hv.http;

import static io.hv.http.ScriptedServer.OK;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hv.http.HttpClientException.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client sends, and what it makes of each kind of response. */
class HttpClientTest extends CallerFixture {
  private static final String CHUNKED = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

  private HttpServer echo() {
    return serve(
        new Router()
            .streaming("POST", "/", 1L << 40, request -> Response.stream("a/b", request.body())));
  }

  @Test
  void aRequestIsWrittenInItsPlainestForm() {
    ScriptedServer server = script().says(OK, OK);

    assertThat(get("HTTP://API:80?q=é b#top").text()).isEqualTo("ok");
    send(Request.of("POST", "http://api/").withHeaders(Headers.of("host", "x", "user-agent", "y")));

    assertThat(server.heads)
        .map(head -> head.replace("\r\n", "~"))
        .containsExactly(
            "GET /?q=%C3%A9%20b HTTP/1.1~Host: api~User-Agent: hv~Accept-Encoding: gzip~~",
            "POST / HTTP/1.1~host: x~user-agent: y~Accept-Encoding: gzip~Content-Length: 0~~");
    assertThat(server.accepted).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "/path, has no host",
    "http://api:0/, has a port",
    "http://api:99999999999/, has a port",
    "http://api:8x/, has a port",
    "http://a|b/, has a host",
    "http://[::g]/, has a host",
    "http://me:secret@api/, has credentials"
  })
  void aUrlThatCannotBeCalledIsRefused(String url, String fault) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> start(url))
        .withMessageContaining(fault)
        .withMessageNotContaining("secret");
  }

  @Test
  void aHostMayBeInAnotherScriptOrAnIpv6Address() {
    sim.network().addresses("far", "fd00::1");
    sim.network().alias("xn--bcher-kva.test", "far");
    ScriptedServer server = new ScriptedServer(sim.loop("far"), "far").says(OK, OK);

    get("http://Bücher.test/");
    get("http://[FD00::1]/");

    assertThat(server.heads.get(0)).contains("Host: xn--bcher-kva.test\r\n");
    assertThat(server.heads.get(1)).contains("Host: [fd00::1]\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP/1.1 200\r\ncontent-length:5\r\n\r\nhello",
        "HTTP/1.0 200 OK\r\n\r\nhello",
        CHUNKED + "2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\nSum: 1\r\n\r\n",
        "HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 103 Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 \r\n\r\nhello"
      })
  void everyFramingGivesTheSameBodyHoweverItIsSplit(String reply) {
    ScriptedServer server = script();
    for (int i = 0; i < 30; i++) {
      server.saysAndCloses(reply);
      Response response = get("http://api/");

      assertThat(response.status()).isEqualTo(200);
      assertThat(response.text()).isEqualTo("hello");
      assertThat(response.header("Link")).isEmpty();
    }
  }

  @Test
  void headAnd204And304HaveNoBodyWhateverTheirLength() {
    String rest = " X\r\nContent-Length: 99999999999\r\n\r\n";
    ScriptedServer server =
        script().says("HTTP/1.1 200" + rest, "HTTP/1.1 204" + rest, "HTTP/1.1 304" + rest);

    assertThat(send(Request.of("HEAD", "http://api/")).header("Content-Length"))
        .contains("99999999999");
    assertThat(get("http://api/").bytes()).isEmpty();
    assertThat(get("http://api/").bytes()).isEmpty();
    assertThat(server.accepted).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "'', HEAD, the server closed the connection",
    "HTTP/1.1 200 OK~Content-Le, HEAD, the server closed the connection",
    "HTTP/1.1 200 OK~Content-Length: 9~~hello, BODY, after 5 of its 9 bytes",
    "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~2~he~, BODY, before its last chunk",
    "HTTP/1.1 200 OK~Transfer-Encoding: chunked~~zz~, BODY, hexadecimal",
    "HTTP/1.1 200 OK~Content-Length: 1~Content-Length: 2~~ab, HEAD, both 1 and 2",
    "HTTP/1.1 101 Switching~Upgrade: h2c~~, HEAD, switched to a protocol",
    "SSH-2.0-OpenSSH~, HEAD, is not like HTTP/1.1 200 OK"
  })
  void aBrokenResponseIsAnErrorThatNamesTheUrlAndTheStage(String reply, Stage stage, String fault) {
    script().saysAndCloses(reply.replace("~", "\r\n"));

    HttpClientException failure = failureOf(start("http://api/x?y"));

    assertThat(failure.stage()).isEqualTo(stage);
    assertThat(failure)
        .hasMessageStartingWith("GET http://api/x?y failed while ")
        .hasMessageContaining(fault);
  }

  @Test
  void aResetIsNotTheEndOfABodyThatEndsAtTheClose() {
    script().says("HTTP/1.1 200 OK\r\n\r\nhalf");
    var answer = start("http://api/");
    sim.runFor(ofSeconds(1));

    sim.network().resetConnections("api", "user");

    assertThat(failureOf(answer).stage()).isEqualTo(Stage.BODY);
  }

  @Test
  void theLimitsHoldToTheByte() {
    client = HttpClient.on(user).maxBodyBytes(2).maxHeadBytes(100).build();
    script()
        .says(OK, "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\n", CHUNKED + "3\r\nabc\r\n")
        .says("HTTP/1.1 200 OK\r\nBig: " + "x".repeat(100));

    assertThat(get("http://api/").text()).isEqualTo("ok");
    assertThat(failureOf(start("http://api/"))).hasMessageContaining("raise maxBodyBytes");
    assertThat(failureOf(start("http://api/"))).hasMessageContaining("limit of 2 bytes");
    assertThat(failureOf(start("http://api/"))).hasMessageContaining("longer than 100 bytes");
    assertThat(sim.elapsed()).isLessThan(ofSeconds(1));
  }

  private void serveGzip(byte[] plain, int cutBytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    byte[] sent = Arrays.copyOf(packed.toByteArray(), packed.size() - cutBytes);
    serve(
        new Router()
            .get("/", _ -> Response.bytes("a/b", sent).withHeader("Content-Encoding", "GZip")));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 200_000})
  void gzipIsInflatedUnlessTheCallerAskedForIt(int size) throws IOException {
    byte[] plain = new byte[size];
    new Random(1).nextBytes(plain);
    serveGzip(plain, 0);

    Response inflated = get("http://api/");
    Response raw = send(Request.get("http://api/").withHeader("Accept-Encoding", "gzip"));

    assertThat(inflated.bytes()).isEqualTo(plain);
    assertThat(inflated.header("Content-Encoding")).isEmpty();
    assertThat(raw.bytes()).startsWith(0x1f, 0x8b);
    assertThat(send(Request.of("HEAD", "http://api/")).bytes()).isEmpty();
  }

  @Test
  void theLimitAppliesAfterInflating() throws IOException {
    serveGzip(new byte[1_000_001], 0);
    client = HttpClient.on(user).maxBodyBytes(1_000_000).build();

    assertThat(failureOf(start("http://api/"))).hasMessageContaining("inflates to more than");
  }

  @Test
  void gzipThatIsCutShortIsAnError() throws IOException {
    serveGzip(new byte[1000], 3);

    assertThat(failureOf(start("http://api/"))).hasMessageContaining("damaged or cut short");
  }

  @Test
  void bytesFilesAndStreamsAreAllSentWhole(@TempDir Path folder) throws IOException {
    HttpServer server = echo();
    String text = "0123456789".repeat(300_000);
    Path file = Files.writeString(folder.resolve("file"), text);

    for (Body body :
        List.of(
            Body.of(text),
            Body.file(file),
            Body.stream(new Tap("0123456789".repeat(1000), 300)),
            Body.stream(new Tap("0123456789".repeat(1000), 300), text.length()))) {
      assertThat(send(post("http://api/", body)).text()).isEqualTo(text);
    }
    assertThat(server.connectionCount()).isOne();
  }

  @Test
  void aBodyThatNobodyReadsHoldsBothStreamsBackAndIsDroppedInTheEnd() {
    HttpServer server = echo();
    Tap source = new Tap("x".repeat(10_000), Long.MAX_VALUE);

    Response response = sim.await(client.stream(post("http://api/", Body.stream(source))));
    sim.runFor(ofSeconds(50));
    assertThat(source.requested).hasValueBetween(1, 400);
    assertThat(source.cancelled).isFalse();

    sim.runFor(ofSeconds(20));
    assertThat(source.cancelled).isTrue();
    assertThat(server.connectionCount()).isZero();
    assertThat(failureOf(response.body().collect(1 << 30)).stage()).isEqualTo(Stage.BODY);
  }

  @Test
  void aStreamLastsWhileItMovesAndFailsWhenItStalls() {
    Tap feed = new Tap();
    serve(new Router().get("/", _ -> Response.stream("a/b", feed)));
    var body = sim.await(client.stream(Request.get("http://api/"))).body().collect(1000);

    for (int i = 0; i < 10; i++) {
      sim.runFor(ofSeconds(50));
      feed.send("tick");
    }
    assertThat(body).isNotDone();

    assertThat(failureOf(body)).hasMessageEndingWith("stallTimeout of 60 s");
  }

  @Test
  void discardingAStreamClosesItsConnection() {
    Tap feed = new Tap();
    serve(new Router().get("/", _ -> Response.stream("a/b", Body.endless(feed))));

    sim.await(client.stream(Request.get("http://api/"))).body().discard();
    sim.runFor(ofSeconds(1));

    assertThat(feed.cancelled).isTrue();
  }

  @Test
  void aRefusalIsHeardWhileTheUploadIsStillGoing() {
    serve(new Router().post("/", _ -> Response.of(204)));
    Tap source = new Tap("x".repeat(10_000), Long.MAX_VALUE);

    assertThat(send(post("http://api/", Body.stream(source, 1L << 40))).status()).isEqualTo(413);
    assertThat(source.cancelled).isTrue();
  }

  @Test
  void anUploadThatFailsNeverLooksWholeToTheServer() {
    List<String> received = new ArrayList<>();
    serve(new Router().post("/", request -> Response.text("" + received.add(request.text()))));
    Tap source = new Tap();
    var answer = client.send(post("http://api/", Body.stream(source)));
    sim.runFor(ofSeconds(1));

    source.send("half");
    source.fail(new IOException("the disk is gone"));

    assertThat(failureOf(answer)).hasMessageEndingWith("sending the request: the disk is gone");
    sim.runFor(ofSeconds(1));
    assertThat(received).isEmpty();
  }

  @Test
  void aHeadDoesNotAskForGzipWhichWouldHideTheLength() {
    ScriptedServer server = script().says("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n");

    send(Request.of("HEAD", "http://api/"));

    assertThat(server.heads.getFirst()).doesNotContain("Accept-Encoding");
  }

  @Test
  void closingStopsAnUploadThatHasOutlastedItsResponse() {
    script().says(ScriptedServer.OK);
    Tap source = new Tap();
    assertThat(send(post("http://api/", Body.stream(source))).text()).isEqualTo("ok");

    sim.await(client.shutdown(ofSeconds(1)));

    assertThat(source.cancelled).isTrue();
  }
}
