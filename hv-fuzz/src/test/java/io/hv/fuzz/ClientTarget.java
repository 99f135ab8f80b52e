package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.hv.http.HttpClient;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.net.Framing;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.sim.Simulation;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A whole client gets the same response or failure for any split, and never has to time out. */
final class ClientTarget implements Target {
  @Override
  public List<String> seeds() {
    return MessageTarget.RESPONSES;
  }

  @Override
  public int quickRuns() {
    return 200;
  }

  @Override
  public void check(byte[] input) {
    int limit = Target.limit(input, 256);
    if (!Target.isTimed(input)) {
      Split.sameForAll(input, split -> fetch(split, limit, 0));
    }
    // What follows a redirect can pass for the next response if it comes late, so this is whole.
    fetch(Split.whole(input), limit, 2);
  }

  private static String fetch(Split split, int limit, int redirects) {
    try (Simulation sim = Simulation.seeded(1)) {
      CompletableFuture<TcpConnection> asked = new CompletableFuture<>();
      TcpServer.on(sim.loop("api"))
          .framing(Framing.delimiter("\r\n\r\n"))
          .handler(
              (connection, _) -> {
                if (!asked.complete(connection)) {
                  connection.close();
                }
              })
          .listen("api", 80);
      CompletableFuture<Response> answer =
          HttpClient.on(sim.loop("user"))
              .maxHeadBytes(limit)
              .maxRedirects(redirects)
              .build()
              .send(Request.get("http://api/a/b"));
      TcpConnection connection = sim.await(asked);
      split.forEach(
          piece -> {
            connection.send(piece);
            sim.runFor(Duration.ofNanos(1000));
          });
      connection.close();
      return sim.await(answer.handle(ClientTarget::describe));
    }
  }

  private static String describe(Response response, Throwable failure) {
    if (failure == null) {
      return response + "\n" + response.headers() + new String(response.body().bytes(), ISO_8859_1);
    }
    HttpClientException known = assertInstanceOf(HttpClientException.class, failure);
    // A redirect may lead to an address where nobody answers.
    assertFalse(known.isTimeout() && known.stage() != Stage.CONNECT, known.getMessage());
    if (known.stage() != Stage.REDIRECT && !(known.getCause() instanceof IOException)) {
      throw new AssertionError(known);
    }
    return known.getMessage();
  }
}
