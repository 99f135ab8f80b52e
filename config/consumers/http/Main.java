package app;

import io.hv.http.HttpClient;
import io.hv.http.HttpServer;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.loop.EventLoop;

public final class Main {
  public static void main(String[] args) {
    Router routes =
        new Router()
            .get("/{name}", request -> Response.text("hello, " + request.pathParam("name")));
    try (EventLoop loop = EventLoop.start("app");
        HttpServer server = HttpServer.on(loop).routes(routes).listen("127.0.0.1", 0);
        HttpClient client = HttpClient.on(loop).build()) {
      String url = "http://127.0.0.1:" + server.port() + "/world";
      System.out.println(client.send(Request.get(url)).join().text());
    }
  }
}
