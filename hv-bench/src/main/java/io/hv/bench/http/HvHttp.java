package io.hv.bench.http;

import io.hv.bench.harness.Child;
import io.hv.http.HttpServer;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.loop.EventLoop;

/** hv, with every default. */
final class HvHttp {
  private HvHttp() {}

  /** Takes the driver's name. */
  static void main(String[] args) throws Exception {
    System.setProperty("hv.driver", args[0]);
    Router routes = new Router().get(Plaintext.PATH, _ -> Response.text(Plaintext.TEXT));
    Child.serve(HttpServer.on(EventLoop.start("hv")).routes(routes).listen("127.0.0.1", 0).port());
  }
}
