package io.hv.bench.http;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.VertxLoop;
import io.hv.http.HttpClient;
import io.hv.http.Request;
import io.hv.loop.EventLoop;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpResponseExpectation;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HTTP clients that keep 64 requests in flight, and check each status and body. */
final class Callers {
  static final int IN_FLIGHT = 64;

  private Callers() {}

  /** Takes the client's name and the server's port. A round yields the number of replies. */
  static void main(String[] args) {
    String url = "http://127.0.0.1:" + args[1] + Plaintext.PATH;
    Client client =
        switch (args[0]) {
          case "hv" -> hv(url);
          case "vertx" -> vertx(url);
          case "jdk" -> jdk(url);
          default -> throw new IllegalArgumentException("no client is called " + args[0]);
        };
    Child.work(length -> new double[] {round(client, length)});
  }

  private static Client hv(String url) {
    EventLoop loop = EventLoop.start("hv");
    HttpClient client = HttpClient.on(loop).build();
    Request request = Request.get(url);
    return new Client(
        loop,
        chain ->
            client
                .send(request)
                .whenComplete(
                    (reply, failure) ->
                        chain.next(
                            failure == null && reply.status() == 200 ? reply.text() : null,
                            failure)));
  }

  private static Client vertx(String url) {
    Vertx vertx = VertxLoop.start();
    Context context = vertx.getOrCreateContext();
    var client =
        vertx.createHttpClient(
            new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(IN_FLIGHT));
    RequestOptions options = new RequestOptions().setMethod(HttpMethod.GET).setAbsoluteURI(url);
    return new Client(
        task -> context.runOnContext(_ -> task.run()),
        chain ->
            client
                .request(options)
                .compose(
                    request ->
                        request
                            .send()
                            .expecting(HttpResponseExpectation.SC_OK)
                            .compose(reply -> reply.body()))
                .onComplete(
                    (body, failure) ->
                        chain.next(failure == null ? body.toString() : null, failure)));
  }

  // Its default pool of threads would only add hand-overs on one core.
  private static Client jdk(String url) {
    var client =
        java.net.http.HttpClient.newBuilder()
            .version(java.net.http.HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();
    HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
    return new Client(
        Runnable::run,
        chain ->
            client
                .sendAsync(request, BodyHandlers.ofString())
                .whenComplete(
                    (reply, failure) ->
                        chain.next(
                            failure == null && reply.statusCode() == 200 ? reply.body() : null,
                            failure)));
  }

  private static int round(Client client, Duration length) {
    long end = System.nanoTime() + length.toNanos();
    List<Chain> chains = Stream.generate(() -> new Chain(client, end)).limit(IN_FLIGHT).toList();
    client.home.execute(() -> chains.forEach(client.send));
    return chains.stream().mapToInt(chain -> chain.done.join()).sum();
  }

  /** Where the first requests are made, and how one is. */
  private record Client(Executor home, Consumer<Chain> send) {}

  /** Requests that follow one another until the round ends. */
  private static final class Chain {
    private final CompletableFuture<Integer> done = new CompletableFuture<>();
    private final Client client;
    private final long end;
    private int replies;

    Chain(Client client, long end) {
      this.client = client;
      this.end = end;
    }

    /** The body is null unless the reply was a 200. */
    void next(@Nullable String body, @Nullable Throwable failure) {
      replies++;
      if (!Plaintext.TEXT.equals(body)) {
        done.completeExceptionally(
            new IOException("a 200 with the text was due, and came as " + body, failure));
      } else if (System.nanoTime() - end < 0) {
        client.send.accept(this);
      } else {
        done.complete(replies);
      }
    }
  }
}
