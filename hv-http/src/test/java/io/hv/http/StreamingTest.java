package io.hv.http;

import static io.hv.http.RawClient.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamingTest extends ServerFixture {
  private final Tap tap = new Tap();
  @TempDir Path folder;

  StreamingTest() {
    routes
        .get("/tap", _ -> Response.stream("a/b", tap))
        .get("/endless", _ -> Response.stream("a/b", Body.endless(tap)))
        .get("/file", request -> Response.file(request, "a/b", folder.resolve("file")))
        .streaming("PUT", "/mirror", Long.MAX_VALUE, r -> Response.stream("a/b", r.body()))
        .streaming(
            "PUT",
            "/file",
            5_000_000,
            request ->
                Reply.later(
                    request
                        .body()
                        .saveTo(folder.resolve("file"))
                        .thenApply(count -> Response.text("" + count))));
  }

  private RawClient openStream(String request) throws IOException {
    RawClient client = send(request);
    client.readHead();
    await().until(() -> tap.requested.get() == 1);
    return client;
  }

  @Test
  void eachBufferOfAStreamArrivesAtOnceAndTheNextRequestWaits() throws IOException {
    RawClient client = openStream(head("GET /tap") + head("GET /hello"));

    tap.send("0123456789abcdef");
    assertThat(client.read(22)).isEqualTo("10\r\n0123456789abcdef\r\n");
    tap.send("");
    tap.complete();

    assertThat(client.read(5)).isEqualTo("0\r\n\r\n");
    assertThat(client.readResponse()).isEqualTo("200 hello");
  }

  @Test
  void streamIsReadOnlyAsFastAsTheClientReadsAndCancelledWhenItLeaves() throws IOException {
    Tap flood = new Tap("x".repeat(10_000), Long.MAX_VALUE);
    routes.get("/flood", _ -> Response.stream("a/b", flood));
    RawClient client = send(head("GET /flood"));

    assertThat(client.read(20_000_000)).hasSize(20_000_000);
    assertThat(send(head("GET /hello")).readResponse()).isEqualTo("200 hello");
    assertThat(flood.requested).hasValueLessThan(8000);
    client.close();
    await().until(() -> flood.cancelled);
  }

  @Test
  void brokenStreamEndsWithoutItsLastChunk() throws IOException {
    RawClient client = openStream(head("GET /tap"));
    IOException broken = new IOException("broken");

    tap.send("a");
    tap.fail(broken);

    assertThat(client.readToEnd()).isEqualTo("1\r\na\r\n");
    await().until(() -> errors.remove(broken));
  }

  @Test
  void brokenStreamResetsAnHttp10ClientWhichWouldTakeACloseForTheEnd() throws IOException {
    RawClient client = openStream("GET /tap HTTP/1.0\r\n\r\n");

    tap.fail(new HttpException(502, "broken"));

    assertThatThrownBy(client::readToEnd).isInstanceOf(SocketException.class);
  }

  @Test
  void streamOfTheWrongLengthIsReportedAndCloses() throws IOException {
    routes.get(
        "/{n}",
        r ->
            Response.stream(
                "a/b", Body.stream(new Tap("ab", 2), Long.parseLong(r.pathParam("n")))));

    assertThat(send(head("GET /4")).readResponse()).isEqualTo("200 abab");
    assertThat(send(head("GET /5")).readToEnd()).endsWith("\r\n\r\nabab");
    assertThat(send(head("GET /3")).readToEnd()).endsWith("\r\n\r\nab");
    await().until(() -> errors.size() == 2);
    assertThat(errors).allMatch(e -> e.getMessage().endsWith("has published 4"));
    errors.clear();
  }

  @Test
  void streamThatIsSentASecondTimeGivesA500() throws IOException {
    Response once = Response.stream("a/b", Body.stream(new Tap("a", 1), 1));
    routes.get("/once", _ -> once);
    RawClient client = send(head("GET /once").repeat(2));

    assertThat(client.readResponse() + client.readResponse()).isEqualTo("200 a500 ");
    await().until(() -> errors.removeIf(e -> e.getMessage().contains("has been read")));
  }

  @Test
  void endlessStreamEndsCleanlyAtShutdown() throws IOException {
    RawClient client = openStream(head("GET /endless"));

    CompletableFuture<Void> stopped = server().shutdown(Duration.ofMinutes(5));

    assertThat(client.readToEnd()).isEqualTo("0\r\n\r\n");
    stopped.join();
    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void quietEndlessStreamLearnsThatTheClientHasLeft() throws IOException {
    openStream(head("GET /endless")).close();

    await().until(() -> tap.cancelled && server().connectionCount() == 0);
  }

  @Test
  void responseThatMirrorsTheRequestAsksForItsBodyFirst() throws IOException {
    RawClient client = send(head("PUT /mirror", "Expect: 100-continue", "Content-Length: 2"));

    assertThat(client.readResponse()).isEqualTo("100 ");
    assertThat(client.readHead()).contains("Content-Length: 2").doesNotContain("close");
    assertThat(client.send("a").read(1)).isEqualTo("a");
    assertThat(client.send("b" + head("GET /hello")).read(1)).isEqualTo("b");
    assertThat(client.readResponse()).isEqualTo("200 hello");
  }

  @Test
  void brokenOrOversizedUploadDestroysNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    RawClient client = send(head("PUT /file", "Content-Length: 9") + "new");
    await().until(() -> folder.toFile().list().length == 2);

    client.close();

    await().until(() -> folder.toFile().list().length == 1);
    String oversized = "ffffff\r\n" + "x".repeat(5_000_001);
    assertThat(send(head("PUT /file", "Transfer-Encoding: chunked") + oversized).readResponse())
        .startsWith("413");
    assertThat(folder.toFile().list()).containsExactly("file");
    assertThat(file).hasContent("old");
  }

  @Test
  void filesKeepTheirPlaceInAPipeline() throws IOException {
    Files.writeString(folder.resolve("file"), "file");
    RawClient client = send((head("GET /hello") + head("GET /file")).repeat(3));

    for (int i = 0; i < 3; i++) {
      assertThat(client.readResponse() + client.readResponse()).isEqualTo("200 hello200 file");
    }
  }

  @Test
  void filterCanReadAFileAsAStream() throws IOException {
    Files.writeString(folder.resolve("file"), "x".repeat(200_000));
    routes.filter(
        (request, next) ->
            next.handle(request).map(r -> r.withBody(Body.stream(r.body(), 200_000))));

    assertThat(send(head("GET /file")).readResponse()).isEqualTo("200 " + "x".repeat(200_000));
  }

  @Test
  void jdkClientUploadsDownloadsAndEchoesMegabytes() throws Exception {
    byte[] data = new byte[4_000_000];
    new Random(1).nextBytes(data);
    URI base = URI.create("http://127.0.0.1:" + server().port());
    var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(data));
    HttpRequest put =
        HttpRequest.newBuilder(base.resolve("/file")).expectContinue(true).PUT(chunked).build();
    HttpRequest get = HttpRequest.newBuilder(base.resolve("/file")).build();
    HttpRequest echo = HttpRequest.newBuilder(base.resolve("/echo")).POST(chunked).build();

    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      assertThat(client.send(put, BodyHandlers.ofString()).body()).isEqualTo("4000000");
      assertThat(client.send(get, BodyHandlers.ofByteArray()).body()).isEqualTo(data);
      assertThat(client.send(echo, BodyHandlers.ofByteArray()).body()).isEqualTo(data);
    }
  }
}
