package io.hv.http;

import static io.hv.http.RawClient.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HttpServerTest extends ServerFixture {
  private static final String TEXT =
      "HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n";

  private final CompletableFuture<Request> arrived = new CompletableFuture<>();
  private final CompletableFuture<Reply> later = new CompletableFuture<>();

  HttpServerTest() {
    routes.get(
        "/slow",
        request -> {
          arrived.complete(request);
          return Reply.later(later);
        });
  }

  @Test
  void serverIsNamedByItsAddress() {
    assertThat(server()).hasToString("HttpServer[127.0.0.1:" + server().port() + "]");
  }

  @Test
  void connectionServesOneRequestAfterAnother() throws IOException {
    RawClient client = send(head("GET /hello"));

    assertThat(client.readHead() + client.read(5))
        .isEqualTo(TEXT + "Content-Length: 5\r\n\r\nhello");
    assertThat(client.send(head("POST /echo", "Content-Length: 2") + "é").readResponse())
        .isEqualTo("200 é");
    client.send(head("POST /echo", "Transfer-Encoding: chunked") + "1\r\na\r\n1\r\nb\r\n0\r\n\r\n");
    assertThat(client.readResponse()).isEqualTo("200 ab");
    assertThat(client.send(head("GET /nope")).readResponse()).isEqualTo("404 Not Found\n");
    assertThat(client.send(head("GET /hello", "Connection: Close")).readToEnd())
        .endsWith("Connection: close\r\n\r\nhello");
  }

  @Test
  void pipelinedRepliesKeepTheirOrderBehindASlowOne() throws IOException {
    routes.get("/n", request -> Response.text(request.query("n").orElseThrow()));
    StringBuilder pipeline = new StringBuilder(head("GET /hello") + head("GET /slow"));
    for (int n = 0; n < 500; n++) {
      pipeline.append(head("GET /n?n=" + n));
    }
    RawClient client = send(pipeline.toString());
    client.socket.shutdownOutput();

    assertThat(client.readResponse()).isEqualTo("200 hello");
    arrived.join();
    later.complete(Response.text("slow"));

    assertThat(client.readResponse()).isEqualTo("200 slow");
    for (int n = 0; n < 500; n++) {
      assertThat(client.readResponse()).isEqualTo("200 " + n);
    }
    assertThat(client.readToEnd()).isEmpty();
  }

  @Test
  void pipelineWaitsWhileItsRepliesAreNotRead() throws IOException {
    AtomicInteger handled = new AtomicInteger();
    Response big = Response.text("x".repeat(60_000));
    routes.get("/big", _ -> handled.incrementAndGet() > 0 ? big : null);
    RawClient client = send(head("GET /big").repeat(1000));
    await().until(() -> handled.get() > 0);

    assertThat(send(head("GET /hello")).readResponse()).isEqualTo("200 hello");
    assertThat(handled).hasValueLessThan(500);
    for (int n = 0; n < 1000; n++) {
      assertThat(client.readResponse()).hasSize(60_004);
    }
  }

  @Test
  void handlerCanAnswerAnotherConnectionInTheMiddleOfAPipeline() throws IOException {
    routes.get("/wake", _ -> Response.text("woke " + later.complete(Response.text("woken"))));
    RawClient waiting = send(head("GET /slow"));
    arrived.join();

    RawClient waking = send(head("GET /hello") + head("GET /wake"));

    assertThat(waiting.readResponse()).isEqualTo("200 woken");
    assertThat(waking.readResponse() + waking.readResponse()).isEqualTo("200 hello200 woke true");
  }

  @Test
  void filterMapsOnTheLoopWhicheverThreadReplies() throws IOException {
    routes.filter(
        (request, next) ->
            next.handle(request).map(_ -> Response.text("" + loop.isInLoopThread())));
    RawClient client = send(head("GET /slow"));
    assertThat(arrived.join().remoteAddress()).isEqualTo(client.socket.getLocalSocketAddress());

    later.complete(Response.of(200));

    assertThat(client.readResponse()).isEqualTo("200 true");
  }

  @Test
  void clientThatHalfClosesIsNoticedAndStillAnswered() throws IOException {
    RawClient client = send(head("GET /slow"));
    CompletableFuture<Void> closed = arrived.join().peerClosed();
    assertThat(closed).isNotDone();

    client.socket.shutdownOutput();
    closed.join();
    later.complete(Response.text("late"));

    assertThat(client.readToEnd()).endsWith("\r\n\r\nlate");
  }

  @Test
  void peerClosedIsCancelledOnceTheExchangeIsOver() throws IOException {
    RawClient client = send(head("GET /slow"));
    CompletableFuture<Void> closed = arrived.join().peerClosed();
    later.complete(Response.of(204));

    assertThat(client.readResponse()).isEqualTo("204 ");
    await().until(closed::isCancelled);
  }

  @Test
  void throwCostsOneRequestAndTellsTheClientNothing() throws IOException {
    IOException secret = new IOException("secret");
    later.completeExceptionally(secret);
    RawClient client = send(head("GET /slow") + head("GET /hello"));

    assertThat(client.readResponse() + client.readResponse()).isEqualTo("500 200 hello");
    await().until(() -> errors.remove(secret));
  }

  @Test
  void badRequestIsAnsweredAfterTheGoodOnesAndEndsTheConnection() throws IOException {
    RawClient client = send(head("GET /hello") + head("GET /hello", "A : b") + head("GET /hello"));

    assertThat(client.readResponse()).isEqualTo("200 hello");
    assertThat(client.readHead()).startsWith("HTTP/1.1 400 Bad").contains("Connection: close");
    assertThat(client.readToEnd()).isEqualTo("the header \"A : b\" has a space before its colon\n");
  }

  @Test
  void badChunkOrShortMessageGetsA400() throws IOException {
    RawClient shortBody = send(head("POST /echo", "Content-Length: 9") + "abc");
    shortBody.socket.shutdownOutput();
    RawClient shortHead = send("GET /hel");
    shortHead.socket.shutdownOutput();

    assertThat(shortBody.readResponse()).isEqualTo("400 the body ended after 3 of its 9 bytes\n");
    assertThat(shortHead.readResponse()).startsWith("400 the request ended");
    assertThat(send(head("POST /echo", "Transfer-Encoding: chunked") + "z\r\n").readToEnd())
        .startsWith("HTTP/1.1 400")
        .containsOnlyOnce("HTTP/1.1");
  }

  @Test
  void defaultLimitsLetALargeCookieThrough() throws IOException {
    assertThat(send(head("GET /hello", "Cookie: a=" + "b".repeat(9216))).readResponse())
        .isEqualTo("200 hello");
    assertThat(send(head("GET /hello", "A: " + "b".repeat(33_000))).readResponse())
        .startsWith("431");
    assertThat(send(head("GET /" + "a".repeat(8200))).readResponse()).startsWith("414");
  }

  @Test
  void rawUtf8InATargetIsDecoded() throws IOException {
    routes.get("/中/{x}", r -> Response.text(r.pathParam("x") + r.query("q").orElseThrow()));

    assertThat(send(head("GET /中/é?q=文")).readResponse()).isEqualTo("200 é文");
  }

  @Test
  void continueIsSentOnlyWhenTheBodyIsWanted() throws IOException {
    String expect = "Expect: 100-Continue";
    RawClient wanted = send(head("POST /echo", expect, "Content-Length: 2"));

    assertThat(wanted.readHead()).isEqualTo("HTTP/1.1 100 Continue\r\n\r\n");
    assertThat(wanted.send("ab").readResponse()).isEqualTo("200 ab");
    assertThat(send(head("POST /nope", expect, "Content-Length: 2")).readToEnd())
        .startsWith("HTTP/1.1 404")
        .contains("Connection: close");
    assertThat(send(head("POST /echo", expect, "Content-Length: 99999999")).readToEnd())
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void refusalReachesAClientThatIsStillUploading() throws IOException {
    builder.maxBodyBytes(1000);
    String data = "x".repeat(8_000_000);

    assertThat(send(head("POST /echo", "Content-Length: 8000000") + data).readResponse())
        .isEqualTo("413 the body is larger than the limit of 1000 bytes\n");
    assertThat(
            send(head("POST /echo", "Transfer-Encoding: chunked") + "ffffff\r\n" + data)
                .readToEnd())
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void smallUnwantedBodyIsSkippedAndNeverTakenForARequest() throws IOException {
    String body = head("GET /slow");
    RawClient client = send(head("POST /nope", "Content-Length: " + body.length()));

    assertThat(client.readResponse()).startsWith("404");
    assertThat(client.send(body + head("GET /hello")).readResponse()).isEqualTo("200 hello");
  }

  @Test
  void framingComesFromTheBodyAndSomeResponsesHaveNone() throws IOException {
    Tap tap = new Tap();
    routes
        .get("/stream", _ -> Response.of(200).withBody(Body.stream(tap)))
        .get("/wrong", _ -> Response.text("ab").withHeader("content-length", "7"))
        .get("/given", _ -> Response.of(200).withHeader("Content-Length", "7"))
        .get(
            "/{status}",
            r -> Response.of(Integer.parseInt(r.pathParam("status"))).withBody(Body.of("a")));
    RawClient client =
        send(head("HEAD /hello") + head("HEAD /stream") + head("HEAD /given") + head("GET /204"));
    client.send(head("GET /304") + head("GET /wrong"));

    assertThat(client.readHead()).isEqualTo(TEXT + "Content-Length: 5\r\n\r\n");
    assertThat(client.readHead())
        .isEqualTo("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
    assertThat(client.readHead()).isEqualTo("HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\n");
    assertThat(client.readHead()).isEqualTo("HTTP/1.1 204 No Content\r\n\r\n");
    assertThat(client.readHead()).isEqualTo("HTTP/1.1 304 Not Modified\r\n\r\n");
    assertThat(client.readHead()).isEqualTo(TEXT + "Content-Length: 2\r\n\r\n");
    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void http10IsNeverChunkedAndStaysOpenOnlyIfAskedAndPossible() throws IOException {
    routes.get("/stream", _ -> Response.stream("a/b", new Tap("ab", 2)));
    RawClient kept = send("GET /hello HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n");

    assertThat(kept.readHead() + kept.read(5)).endsWith("Connection: keep-alive\r\n\r\nhello");
    assertThat(kept.send("GET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").readToEnd())
        .endsWith("GMT\r\nConnection: close\r\n\r\nabab");
    assertThat(send("GET /hello HTTP/1.0\r\n\r\n").readToEnd()).endsWith("close\r\n\r\nhello");
  }

  @Test
  void upgradeHandsOverTheConnectionAndTheBytesBehindTheRequest() throws IOException {
    routes.get("/up", _ -> Response.upgrade("echo", new Echo()));
    later.complete(Response.upgrade("echo", new Echo()));
    RawClient client = send(head("GET /up", "Connection: Upgrade", "Upgrade: ECHO") + "early");

    assertThat(client.readHead())
        .isEqualTo(
            "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n");
    assertThat(client.read(10)).isEqualTo("open early");
    assertThat(client.send("more").read(4)).isEqualTo("more");
    assertThat(send(head("GET /up")).readResponse()).isEqualTo("426 this needs Upgrade: echo\n");
    server().shutdown(Duration.ofMinutes(1));
    assertThat(client.readToEnd()).isEqualTo("bye");
  }

  @Test
  void upgradeCanComeLater() throws IOException {
    RawClient client = send(head("GET /slow", "Connection: Upgrade", "Upgrade: echo") + "early");
    arrived.join();

    later.complete(Response.upgrade("echo", new Echo()));

    assertThat(client.readResponse() + client.read(10)).isEqualTo("101 open early");
  }

  @Test
  void shutdownClosesIdleAndSilentConnectionsAndLetsABusyOneFinish() throws IOException {
    RawClient silent = send("");
    RawClient idle = send(head("GET /hello"));
    idle.readResponse();
    RawClient busy = send(head("GET /slow"));
    CompletableFuture<Void> stopping = arrived.join().serverStopping();

    CompletableFuture<Void> stopped = server().shutdown(Duration.ofMinutes(5));

    assertThat(silent.readToEnd() + idle.readToEnd()).isEmpty();
    stopping.join();
    assertThat(stopped).isNotDone();
    later.complete(Response.text("done"));
    assertThat(busy.readToEnd()).endsWith("Connection: close\r\n\r\ndone");
    stopped.join();
  }

  private static final class Echo implements ConnectionHandler {
    @Override
    public void onOpen(TcpConnection connection) {
      connection.send("open ");
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      connection.send(in);
    }

    @Override
    public void onShutdown(TcpConnection connection) {
      connection.send("bye");
      connection.close();
    }
  }
}
