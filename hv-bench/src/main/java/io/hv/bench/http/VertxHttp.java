package io.hv.bench.http;

import io.hv.bench.harness.Child;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.transport.Transport;

/** Vert.x core on epoll, with no router, and with the features that it does not need turned off. */
final class VertxHttp extends VerticleBase {
  private static final CharSequence TYPE = HttpHeaders.createOptimized(Plaintext.TYPE);
  private static final CharSequence LENGTH =
      HttpHeaders.createOptimized("" + Plaintext.BYTES.length);
  private static final Buffer BODY = Buffer.buffer(Plaintext.BYTES);

  private CharSequence date = HttpHeaders.createOptimized(Plaintext.date());
  private int port;

  static void main(String[] args) {
    System.setProperty("vertx.disableMetrics", "true");
    System.setProperty("vertx.disableContextTimings", "true");
    System.setProperty("vertx.disableWebsockets", "true");
    Vertx vertx =
        Vertx.builder()
            .with(new VertxOptions().setEventLoopPoolSize(1))
            .withTransport(Transport.EPOLL)
            .build();
    if (!vertx.isNativeTransportEnabled()) {
      throw new IllegalStateException(
          "Vert.x has no epoll", vertx.unavailableNativeTransportCause());
    }
    VertxHttp server = new VertxHttp();
    vertx.deployVerticle(server).await();
    Child.serve(server.port);
  }

  @Override
  public Future<?> start() {
    vertx.setPeriodic(1000, _ -> date = HttpHeaders.createOptimized(Plaintext.date()));
    return vertx
        .createHttpServer(
            new HttpServerOptions().setHttp2ClearTextEnabled(false).setStrictThreadMode(true))
        .requestHandler(this::answer)
        .exceptionHandler(_ -> {}) // wrk ends by resetting its connections.
        .listen(0, "127.0.0.1")
        .onSuccess(server -> port = server.actualPort());
  }

  private void answer(HttpServerRequest request) {
    if (Plaintext.PATH.equals(request.path())) {
      request
          .response()
          .putHeader(HttpHeaders.DATE, date)
          .putHeader(HttpHeaders.CONTENT_TYPE, TYPE)
          .putHeader(HttpHeaders.CONTENT_LENGTH, LENGTH)
          .end(BODY);
    } else {
      request.response().setStatusCode(404).end();
    }
  }
}
