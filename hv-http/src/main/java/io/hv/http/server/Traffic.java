package io.hv.http.server;

import io.hv.loop.EventLoop;
import java.util.concurrent.atomic.AtomicLong;

/** What one server has done on one loop. That loop alone counts, and any thread may read. */
public final class Traffic {
  private final EventLoop loop;
  private final AtomicLong connections = new AtomicLong();
  private final AtomicLong requests = new AtomicLong();

  Traffic(EventLoop loop) {
    this.loop = loop;
  }

  public EventLoop loop() {
    return loop;
  }

  /** Returns how many connections are open, upgraded ones included. */
  public long connections() {
    return connections.getOpaque();
  }

  /** Returns how many requests have been given to the handler. */
  public long requests() {
    return requests.getOpaque();
  }

  void countConnections(int change) {
    connections.setOpaque(connections.getPlain() + change);
  }

  void countRequest() {
    requests.setOpaque(requests.getPlain() + 1);
  }
}
