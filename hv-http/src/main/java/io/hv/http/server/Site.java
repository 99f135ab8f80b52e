package io.hv.http.server;

import io.hv.http.Body;
import io.hv.http.Exchange;
import io.hv.http.Handler;
import io.hv.http.Headers;
import io.hv.http.Request;
import io.hv.loop.EventLoop;
import io.hv.net.ConnectionHandler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Makes the handler of each connection of one server, on that connection's loop. */
public final class Site implements Supplier<ConnectionHandler> {
  /** The way to a constructor that users are not to have, since it checks nothing. */
  public interface RequestMaker {
    Request make(String method, String target, Headers headers, Body body, ExchangeView exchange);
  }

  /** Never changes once it has been filled. */
  private final Map<EventLoop, Worker> workers = new LinkedHashMap<>();

  public Site(List<EventLoop> loops, Handler handler, RequestMaker requests, Limits limits) {
    for (EventLoop loop : loops) {
      workers.put(loop, new Worker(this, loop, handler, requests, limits));
    }
  }

  /** Returns the site that received a request. */
  public static Site of(Exchange exchange) {
    return ((ExchangeView) exchange).connection.worker.site;
  }

  @Override
  public ConnectionHandler get() {
    return new Switch(Objects.requireNonNull(workers.get(EventLoop.current().orElseThrow())));
  }

  /** Returns each loop's figures. Safe on any thread. */
  public List<Traffic> traffic() {
    return workers.values().stream().map(worker -> worker.traffic).toList();
  }
}
