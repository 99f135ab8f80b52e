package io.hv.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.hv.http.Handler;
import io.hv.http.HttpServer;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A whole server handles the same requests for any split, reports no error, and then closes. */
final class ServerTarget implements Target {
  @Override
  public List<String> seeds() {
    return MessageTarget.REQUESTS;
  }

  @Override
  public int quickRuns() {
    return 200;
  }

  @Override
  public void check(byte[] input) {
    int limit = Target.limit(input, 256);
    if (Target.isTimed(input)) {
      // A turn of the simulation for each byte would outweigh all else.
      handled(Split.whole(input), limit);
    } else {
      Split.sameForAll(input, split -> handled(split, limit));
    }
  }

  private static List<String> handled(Split split, int limit) {
    List<String> handled = new ArrayList<>();
    Handler note =
        request -> {
          handled.add(request + " " + request.path() + request.headers() + request.text());
          return Response.text("ok");
        };
    try (Simulation sim = Simulation.seeded(1)) {
      HttpServer server =
          HttpServer.on(sim.loop("api"))
              .maxRequestLineBytes(limit)
              .maxHeadBytes(limit)
              .routes(new Router().notFound(request -> request.collect(note)))
              .listen("api", 80);
      TcpConnection connection =
          sim.await(
              TcpClient.on(sim.loop("user"))
                  .handler((_, in) -> in.skip(in.readableBytes()))
                  .connectOnce("api", 80));
      split.forEach(
          piece -> {
            connection.send(piece);
            sim.runFor(Duration.ofNanos(1000));
          });
      connection.shutdownOutput();
      sim.runFor(Duration.ofSeconds(1));
      assertEquals(0, server.connectionCount(), "connections left open");
    }
    return handled;
  }
}
