package io.hv.http.storm;

import static io.hv.http.Router.ANY_METHOD;

import io.hv.http.Body;
import io.hv.http.Handler;
import io.hv.http.Headers;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The routes that serve {@link Order}s, in each way that a handler can be written. */
final class Shop {
  static final String ORDER_HEADER = "X-Order";

  private final Storm storm;
  private final List<Order> orders = new ArrayList<>();

  Shop(Storm storm) {
    this.storm = storm;
  }

  Order newOrder() {
    orders.add(new Order(storm, orders.size()));
    return orders.getLast();
  }

  Router routes() {
    Router routes = new Router().get("/probe", blocking(_ -> Response.text("fine")));
    if (storm.dice.oneIn(4)) {
      routes.filter((request, next) -> next.handle(request).map(this::passOn));
    }
    for (Order.Route route : Order.Route.values()) {
      String pattern = "/" + route + "/{number}";
      switch (route) {
        case AT_ONCE -> routes.route(ANY_METHOD, pattern, this::atOnce);
        case DEFERRED -> routes.route(ANY_METHOD, pattern, this::deferred);
        case BLOCKING -> routes.route(ANY_METHOD, pattern, blocking(this::slowly));
        case STREAMING -> stream(routes, pattern, this::streaming);
        case BLOCKING_STREAMS -> stream(routes, pattern, blocking(this::withStreams));
        case MIRROR -> stream(routes, pattern, request -> reply(take(request), request.body()));
        case DEAF -> stream(routes, pattern, request -> reply(take(request)));
      }
    }
    return routes;
  }

  /** Returns a body for some content, of any kind that does not block. */
  static Body body(Storm storm, Content content, String name) {
    return switch (storm.dice.between(0, 5)) {
      case 0 -> Body.stream(new Source(storm, content, name));
      case 1 -> Body.stream(new Source(storm, content, name), content.length());
      case 2 -> {
        FileChannel file = Content.openFile();
        storm.atEnd(() -> storm.ledger.check(!file.isOpen(), "the file of %s is open", name));
        yield Body.file(file, content.start(), content.length());
      }
      default -> Body.of(content.bytes());
    };
  }

  private static void stream(Router routes, String pattern, Handler handler) {
    routes.streaming(ANY_METHOD, pattern, Content.MAX_LENGTH, handler);
  }

  private Handler blocking(Handler handler) {
    return Handler.blocking(storm.has(Fault.TIGHT_LIMITS) ? 1 : 100, handler);
  }

  private Response passOn(Response response) {
    if (response.header(ORDER_HEADER).isPresent() && storm.strikes(Fault.THROWS, 10)) {
      response.body().discard();
      throw new Planted();
    }
    return response;
  }

  private Order take(Request request) {
    Order order = orders.get(Integer.parseInt(request.pathParam("number")));
    order.noteHandled();
    storm.maybeThrow(8);
    return order;
  }

  private Response atOnce(Request request) {
    Order order = take(request);
    checkUpload(order, request.bytes());
    return reply(order);
  }

  private Reply deferred(Request request) {
    Order order = take(request);
    checkUpload(order, request.bytes());
    CompletableFuture<Void> ready = new CompletableFuture<>();
    storm.after(storm.stall(), () -> ready.complete(null));
    request.serverStopping().thenRun(() -> ready.complete(null));
    request.peerClosed().thenRun(() -> ready.complete(null));
    return Reply.later(ready.thenApply(_ -> reply(order)));
  }

  private Response slowly(Request request) {
    storm.block(storm.stall());
    return atOnce(request);
  }

  private Reply streaming(Request request) {
    Order order = take(request);
    return Reply.later(
        Sink.verify(storm, request.body(), "the upload of " + order, order.upload)
            .thenApply(_ -> reply(order)));
  }

  private Response withStreams(Request request) throws IOException {
    Order order = take(request);
    checkUpload(order, request.body().inputStream().readAllBytes());
    return reply(order, Body.output(out -> write(order.download, out)));
  }

  private void write(Content content, OutputStream out) throws IOException {
    for (int at = 0, count; at < content.length(); at += count) {
      count = content.nextPiece(storm.dice, at);
      out.write(content.bytes(at, count));
      storm.maybeThrow(30);
      if (storm.strikes(Fault.STALLS, 5)) {
        out.flush();
        storm.block(storm.stall());
      }
    }
  }

  private void checkUpload(Order order, byte[] bytes) {
    storm.ledger.check(order.upload.is(bytes), "%s brought %d wrong bytes", order, bytes.length);
  }

  private Response reply(Order order) {
    storm.maybeThrow(15);
    return reply(order, body(storm, order.download, "the reply to " + order));
  }

  private static Response reply(Order order, Body body) {
    return Response.of(200, Headers.of(ORDER_HEADER, String.valueOf(order.number)), body);
  }
}
