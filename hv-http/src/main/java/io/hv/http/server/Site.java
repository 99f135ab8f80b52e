package io.hv.http.server;

import io.hv.http.Handler;
import io.hv.loop.EventLoop;
import io.hv.net.ConnectionHandler;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Makes the handler of each connection of one server, on that connection's loop. */
public final class Site implements Supplier<ConnectionHandler> {
  private final Handler handler;
  private final Limits limits;
  private final Map<EventLoop, Worker> workers = new ConcurrentHashMap<>();

  public Site(Handler handler, Limits limits) {
    this.handler = handler;
    this.limits = limits;
  }

  @Override
  public ConnectionHandler get() {
    EventLoop current = EventLoop.current().orElseThrow();
    return new Switch(workers.computeIfAbsent(current, loop -> new Worker(loop, handler, limits)));
  }
}
