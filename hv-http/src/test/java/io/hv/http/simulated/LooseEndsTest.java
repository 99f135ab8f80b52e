package io.hv.http.simulated;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.Body;
import io.hv.http.Handler;
import io.hv.http.Headers;
import io.hv.http.HttpServer;
import io.hv.http.Reply;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server does with an exchange that is given up half way. */
class LooseEndsTest {
  private static final int MAX_BODY_BYTES = 300_000;
  private static final String GET = "GET / HTTP/1.1\r\nHost: api\r\n\r\n";
  private static final String CHUNKED = "Transfer-Encoding: chunked\r\n\r\n";

  @AutoClose private final Simulation sim = Simulation.seeded(1);
  private final EventLoop api = sim.loop("api");
  private final EventLoop user = sim.loop("user");
  private final StringBuilder received = new StringBuilder();
  @TempDir private Path folder;

  private TcpConnection connectTo(Handler handler) {
    Router routes = new Router().streaming(Router.ANY_METHOD, "/", Long.MAX_VALUE, handler);
    HttpServer.on(api).maxBodyBytes(MAX_BODY_BYTES).routes(routes).listen("api", 80);
    return sim.await(
        TcpClient.on(user)
            .handler((_, in) -> received.append(in.readString()))
            .connectOnce("api", 80));
  }

  private void send(TcpConnection connection, String text) {
    connection.send(text);
    sim.runFor(ofSeconds(1));
  }

  /** Gets a reply while the upload is being read, which the handler then gives up. */
  private TcpConnection beginUnwantedUpload(String framing) {
    TcpConnection connection =
        connectTo(
            request -> {
              CompletableFuture<Body> reading = request.body().collect(Integer.MAX_VALUE - 8);
              api.runAfter(ofSeconds(1), () -> reading.cancel(false));
              return Response.text("early");
            });
    connection.send("POST / HTTP/1.1\r\nHost: api\r\n" + framing);
    sim.runFor(ofSeconds(2));
    assertThat(received.toString()).endsWith("early").doesNotContain("Connection: close");
    received.setLength(0);
    return connection;
  }

  @Test
  void aLateReplyBehindThousandsOfMappersIsSent() {
    TcpConnection connection =
        connectTo(
            _ -> {
              Reply reply =
                  Reply.later(CompletableFuture.supplyAsync(() -> Response.text("0"), api));
              for (int i = 0; i < 5_000; i++) {
                reply = reply.map(last -> Response.text("" + (Integer.parseInt(last.text()) + 1)));
              }
              return reply;
            });

    send(connection, GET);

    assertThat(received.toString()).startsWith("HTTP/1.1 200").endsWith("\r\n5000");
  }

  private static String chunk(int size) {
    return Integer.toHexString(size) + "\r\n" + "x".repeat(size) + "\r\n";
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPromiseToKeepTheConnectionOutlastsTheReaderOfTheUpload(boolean chunked) {
    TcpConnection connection =
        beginUnwantedUpload(chunked ? CHUNKED : "Content-Length: 200000\r\n\r\n");

    send(connection, (chunked ? chunk(200_000) + chunk(0) : "x".repeat(200_000)) + GET);

    assertThat(received.toString()).startsWith("HTTP/1.1 200");
  }

  @Test
  void anUnwantedUploadIsSkippedOnlyUpToTheBodyLimit() {
    TcpConnection connection = beginUnwantedUpload(CHUNKED);

    send(connection, chunk(MAX_BODY_BYTES - 100));
    assertThat(connection.isOpen()).isTrue();
    send(connection, chunk(200));
    assertThat(connection.isOpen()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aReplyThatComesAfterItsLoopHasEndedIsDiscarded(boolean blocking) throws IOException {
    try (FileChannel file = FileChannel.open(Files.writeString(folder.resolve("a"), "a"))) {
      CompletableFuture<Response> late = user.newFuture();
      send(connectTo(blocking ? Handler.blocking(_ -> late.join()) : _ -> Reply.later(late)), GET);
      api.close();

      late.complete(Response.of(200, Headers.of(), Body.file(file, 0, 1)));
      sim.runFor(ofSeconds(1));

      assertThat(file.isOpen()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HEAD / HTTP/1.1\r\nHo", "HEAD / HTTP/1.1\r\nNo-Host: api\r\n\r\n"})
  void theRefusalOfALateOrMalformedHeadRequestHasNoBody(String request) {
    connectTo(_ -> Response.of(204)).send(request);
    sim.runFor(ofSeconds(31));

    assertThat(received.toString()).startsWith("HTTP/1.1 40").endsWith("\r\n\r\n");
  }
}
