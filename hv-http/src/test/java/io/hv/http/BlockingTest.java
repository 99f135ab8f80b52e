package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BlockingTest extends ServerFixture {
  private final CountDownLatch gate = new CountDownLatch(1);

  private void upload(long maxBytes, Handler handler) {
    routes.streaming("PUT", "/", maxBytes, Handler.blocking(handler));
  }

  @Test
  void requestBeyondTheBoundGetsA503WhileTheLoopServesOthers() throws Exception {
    Semaphore entered = new Semaphore(0);
    Handler waits =
        _ -> {
          entered.release();
          gate.await();
          return Response.text("virtual " + Thread.currentThread().isVirtual());
        };
    routes.get("/", Handler.blocking(2, waits));
    RawClient first = send(head("GET /"));
    RawClient second = send(head("GET /"));
    entered.acquire(2);

    assertThat(send(head("GET /")).readResponse()).startsWith("503 busy with 2 requests");
    assertThat(send(head("GET /hello")).readResponse()).isEqualTo("200 hello");
    gate.countDown();
    assertThat(first.readResponse()).isEqualTo("200 virtual true");
    assertThat(second.readResponse()).isEqualTo("200 virtual true");
    assertThat(first.send(head("GET /")).readResponse()).isEqualTo("200 virtual true");
  }

  @Test
  void throwReachesTheHooksAndFreesItsPlace() throws IOException {
    Handler throwing =
        _ -> {
          throw new IOException("down");
        };
    routes
        .get("/", Handler.blocking(1, throwing))
        .onError(IOException.class, (_, e) -> Response.text(e.getMessage()).withStatus(502));
    RawClient client = send(head("GET /").repeat(2));

    assertThat(client.readResponse() + client.readResponse()).isEqualTo("502 down502 down");
  }

  @Test
  void failureOfAFutureKeepsItsStatusWhetherItIsJoinedOrGot() throws IOException {
    var refused = CompletableFuture.<Response>failedFuture(new HttpException(409, "taken"));
    routes
        .get("/join", Handler.blocking(_ -> refused.join()))
        .get("/get", Handler.blocking(_ -> refused.get()));

    assertThat(send(head("GET /join")).readResponse()).isEqualTo("409 taken\n");
    assertThat(send(head("GET /get")).readResponse()).isEqualTo("409 taken\n");
  }

  @Test
  void outputKeepsThePlaceAndWaitsForItsReaderUntilThatLeaves() throws Exception {
    AtomicLong written = new AtomicLong();
    CompletableFuture<IOException> stopped = new CompletableFuture<>();
    Body.Producer flood =
        out -> {
          try {
            while (true) {
              out.write(new byte[100_000]);
              written.addAndGet(100_000);
            }
          } catch (IOException e) {
            stopped.complete(e);
            throw e;
          }
        };
    routes.get("/", Handler.blocking(1, _ -> Response.output("a/b", flood)));
    RawClient client = send(head("GET /"));

    assertThat(client.read(5_000_000)).hasSizeGreaterThan(4_000_000);
    assertThat(send(head("GET /")).readResponse()).startsWith("503");
    assertThat(written).hasValueLessThan(60_000_000);
    client.close();
    assertThat(stopped.get()).hasMessageContaining("not wanted");
    await().until(() -> send(head("HEAD /")).readHead().startsWith("HTTP/1.1 200"));
  }

  @Test
  void outputThatIsNeverSentNeverRunsAndKeepsNoPlace() throws IOException {
    AtomicLong runs = new AtomicLong();
    routes
        .filter(
            (request, next) ->
                next.handle(request)
                    .map(given -> request.query("drop").isEmpty() ? given : Response.of(204)))
        .get("/", Handler.blocking(1, _ -> Response.output("a/b", _ -> runs.incrementAndGet())));
    RawClient client = send(head("HEAD /") + head("GET /?drop") + head("HEAD /"));

    assertThat(client.readHead() + client.readHead() + client.readHead())
        .containsSubsequence(" 200 ", " 204 ", " 200 ");
    assertThat(runs).hasValue(0);
  }

  @Test
  void flushSendsAtOnceAndAThrowLeavesTheBodyWithoutItsEnd() throws IOException {
    IOException broken = new IOException("broken");
    Body.Producer failing =
        out -> {
          try (out) {
            out.write('a');
            out.flush();
            gate.await();
            throw broken;
          }
        };
    routes.get("/", _ -> Response.output("a/b", failing));
    RawClient client = send(head("GET /"));
    client.readHead();

    assertThat(client.read(6)).isEqualTo("1\r\na\r\n");
    gate.countDown();
    assertThat(client.readToEnd()).isEmpty();
    await().until(() -> errors.remove(broken));
  }

  @Test
  void inputCanBeCopiedToTheOutputAfterTheHandlerHasReturned() throws IOException {
    upload(100, request -> Response.output("a/b", request.body().inputStream()::transferTo));
    RawClient client = send(head("PUT /", "Content-Length: 3", "Expect: 100-continue"));

    assertThat(client.readHead()).startsWith("HTTP/1.1 100");
    assertThat(client.readHead()).startsWith("HTTP/1.1 200");
    assertThat(client.send("abc").read(13)).isEqualTo("3\r\nabc\r\n0\r\n\r\n");
  }

  @Test
  void inputThatIsLeftOpenDoesNotStallTheConnection() throws IOException {
    upload(Long.MAX_VALUE, request -> Response.text("" + request.body().inputStream().read()));
    RawClient client = send(head("PUT /", "Transfer-Encoding: chunked") + "1\r\na\r\n".repeat(20));

    assertThat(client.readToEnd()).contains("Connection: close").endsWith("97");
  }

  @Test
  void bodyPastItsLimitOrCutShortKeepsItsStatusThroughWrappers() throws IOException {
    upload(
        5,
        request -> {
          try (InputStream in = request.body().inputStream()) {
            return Response.text("" + in.transferTo(OutputStream.nullOutputStream()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    String chunked = head("PUT /", "Transfer-Encoding: chunked");

    assertThat(send(chunked + "5\r\nabcde\r\n0\r\n\r\n").readResponse()).isEqualTo("200 5");
    assertThat(send(chunked + "6\r\nabcdef\r\n0\r\n\r\n").readResponse()).startsWith("413");
    RawClient leaving = send(chunked + "5\r\nab");
    leaving.socket.shutdownOutput();
    assertThat(leaving.readResponse()).startsWith("400");
  }

  @Test
  void inputOnTheLoopIsRefusedWithTheWayOut() throws IOException {
    routes.streaming("PUT", "/", 5, r -> Response.text("" + r.body().inputStream().read()));

    assertThat(send(head("PUT /", "Content-Length: 1") + "a").readResponse()).isEqualTo("500 ");
    await().until(() -> errors.removeIf(e -> e.getMessage().contains("Handler.blocking")));
  }

  @Test
  void withoutAServerItAllRunsInPlace() throws Exception {
    String text = "é".repeat(500_000);
    Handler copying =
        Handler.blocking(r -> Response.output("a/b", r.body().inputStream()::transferTo));

    Response response = copying.handle(Request.post("/", "a/b", Body.of(text))).toFuture().get();

    assertThat(response.body().inputStream()).hasBinaryContent(text.getBytes(UTF_8));
  }
}
