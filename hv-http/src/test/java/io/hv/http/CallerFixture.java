package io.hv.http;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hv.loop.EventLoop;
import io.hv.sim.Simulation;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** A simulation with a client on the host "user", for tests of calls to the host "api". */
abstract class CallerFixture {
  final Simulation sim = Simulation.seeded(6);
  final EventLoop user = sim.loop("user");
  final EventLoop api = sim.loop("api");
  HttpClient client = HttpClient.on(user).build();

  CallerFixture() {
    sim.network().latency(ofMillis(1), ofMillis(5));
  }

  @AfterEach
  void endSimulation() {
    sim.close();
  }

  HttpServer serve(Router routes) {
    return HttpServer.on(api).routes(routes).listen("api", 80);
  }

  ScriptedServer script() {
    return new ScriptedServer(api, "api");
  }

  CompletableFuture<Response> start(String url) {
    return client.send(Request.get(url));
  }

  Response get(String url) {
    return sim.await(start(url));
  }

  Response send(Request request) {
    return sim.await(client.send(request));
  }

  HttpClientException failureOf(CompletableFuture<?> future) {
    Throwable thrown = catchThrowable(() -> sim.await(future));
    assertThat(thrown).cause().isInstanceOf(HttpClientException.class);
    return (HttpClientException) thrown.getCause();
  }

  static Request post(String url, Body body) {
    return Request.post(url, "text/plain", body);
  }
}
