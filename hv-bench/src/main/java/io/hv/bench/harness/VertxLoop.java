package io.hv.bench.harness;

import io.vertx.core.Deployable;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.transport.Transport;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The set-up that Vert.x's contenders share: one loop on epoll, and no feature that goes unused.
 */
public final class VertxLoop {
  private VertxLoop() {}

  /** Throws if epoll cannot be had. */
  public static Vertx start() {
    System.setProperty("vertx.disableMetrics", "true");
    System.setProperty("vertx.disableContextTimings", "true");
    Vertx vertx =
        Vertx.builder()
            .with(new VertxOptions().setEventLoopPoolSize(1))
            .withTransport(Transport.EPOLL)
            .build();
    if (!vertx.isNativeTransportEnabled()) {
      throw new IllegalStateException(
          "Vert.x has no epoll", vertx.unavailableNativeTransportCause());
    }
    return vertx;
  }

  /** Sets a server up in a verticle, listens on a loopback port, and returns it. */
  public static int listen(
      Consumer<HttpServerOptions> changes, BiConsumer<Vertx, HttpServer> setUp) {
    Vertx vertx = start();
    CompletableFuture<Integer> port = new CompletableFuture<>();
    Deployable verticle =
        _ -> {
          HttpServerOptions options =
              new HttpServerOptions().setHttp2ClearTextEnabled(false).setStrictThreadMode(true);
          changes.accept(options);
          HttpServer server = vertx.createHttpServer(options);
          server.exceptionHandler(_ -> {}); // A load ends by resetting its connections.
          setUp.accept(vertx, server);
          return server.listen(0, "127.0.0.1").map(bound -> port.complete(bound.actualPort()));
        };
    vertx.deployVerticle(verticle).await();
    return port.join();
  }
}
