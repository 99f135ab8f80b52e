package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** A server on a real loop, started by the first connection. No error may go unexamined. */
abstract class ServerFixture {
  final List<Throwable> errors = new CopyOnWriteArrayList<>();
  final EventLoop loop = EventLoop.builder().name("http").onError(errors::add).start();
  final Router routes =
      new Router()
          .get("/hello", _ -> Response.text("hello"))
          .post("/echo", request -> Response.bytes("text/plain", request.bytes()));
  final HttpServer.Builder builder = HttpServer.on(loop).routes(routes);
  private final List<RawClient> clients = new ArrayList<>();
  private HttpServer server;

  HttpServer server() {
    if (server == null) {
      server = builder.listen("127.0.0.1", 0);
    }
    return server;
  }

  RawClient send(String text) throws IOException {
    clients.add(new RawClient(server().port()));
    return clients.getLast().send(text);
  }

  @AfterEach
  void stop() throws IOException {
    for (RawClient client : clients) {
      client.close();
    }
    server().close();
    loop.close();
    assertThat(errors).isEmpty();
  }
}
