package io.hv.http.storm;

import io.hv.http.HttpClient;
import io.hv.http.HttpClientException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.loop.EventLoopGroup;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/** Requests through {@link HttpClient} and its pool: each gets its own reply, or an error. */
final class ClientStorm {
  private final Storm storm;
  private final Shop shop;
  private final String url;
  private final EventLoopGroup loops;
  private final HttpClient client;

  ClientStorm(Storm storm) {
    this.storm = storm;
    shop = new Shop(storm);
    url = storm.tuning.url("http", Site.open(storm, shop.routes()));
    loops = storm.loops("user");
    client = Site.client(storm, loops);
  }

  void start() {
    for (int count = storm.dice.between(1, 8); count > 0; count--) {
      if (storm.dice.oneIn(2)) {
        storm.sometime(this::send);
      } else {
        storm.after(storm.dice.time(Storm.SPAN), loops.next(), this::send);
      }
    }
    // A handshake alone can spend a tight budget.
    if (!storm.tuning.secure || !storm.has(Fault.TIGHT_BUDGET)) {
      storm.probe(this::probe);
    }
  }

  private void send() {
    Order order = shop.newOrder();
    Request request = Request.of(order.method, url + order.path());
    if (order.hasBody()) {
      request = request.withBody(Shop.body(storm, order.upload, "the upload of " + order));
    }
    Ledger.Promise answered = storm.ledger.expect("the outcome of " + order);
    CompletableFuture<Response> outcome =
        storm.dice.oneIn(2) ? client.send(request) : client.stream(request);
    if (storm.strikes(Fault.HANG_UPS, 3)) {
      storm.sometime(() -> outcome.cancel(false));
    }
    outcome.whenComplete(
        (response, failure) -> {
          answered.keep(failure == null ? response : failure);
          if (failure == null) {
            read(order, response);
          } else {
            checkFailure(order, failure);
          }
          // From here, the request finds the pool in the middle of its work.
          if (storm.dice.oneIn(4)) {
            send();
          }
        });
  }

  private void read(Order order, Response response) {
    if (order.checkHead(response.status(), response.header(Shop.ORDER_HEADER))) {
      Sink.verify(storm, response.body(), "the reply to " + order, order.expected())
          .exceptionally(
              failure -> {
                storm.excuse(order, failure);
                return null;
              });
    } else {
      response.body().discard();
    }
  }

  private void checkFailure(Order order, Throwable failure) {
    storm.excuse(order, failure);
    boolean documented =
        switch (failure) {
          case HttpClientException _ -> true;
          case CancellationException _ -> storm.has(Fault.HANG_UPS);
          case RejectedExecutionException _ -> storm.has(Fault.LOOP_ENDS);
          default -> false;
        };
    storm.ledger.check(documented, "%s failed with %s", order, failure);
  }

  /** A place that was lost in a pool, a bound or a budget shows here. */
  private void probe() {
    Ledger.Promise answered = storm.ledger.expect("the outcome of the probe");
    client
        .send(Request.get(url + "/probe"))
        .whenComplete(
            (response, failure) -> {
              Object outcome = failure == null ? response.text() : failure;
              answered.keep(outcome);
              storm.ledger.check(outcome.equals("fine"), "the probe got %s", outcome);
            });
  }
}
