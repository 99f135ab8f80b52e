package io.hv.http.server;

import io.hv.loop.EventLoop;
import java.util.concurrent.CompletableFuture;

/**
 * The futures that a handler can ask an exchange for. Few do, so they are made on demand.
 *
 * @param peerClosed see {@link io.hv.http.Exchange#peerClosed}
 * @param serverStopping see {@link io.hv.http.Exchange#serverStopping}
 */
record Notices(CompletableFuture<Void> peerClosed, CompletableFuture<Void> serverStopping) {
  Notices(EventLoop loop) {
    this(loop.newFuture(), loop.newFuture());
  }

  /** Brings them up to date. The loop holds a future until it is done, so each has to end. */
  void update(boolean closed, boolean stopping, boolean finished) {
    if (closed) {
      peerClosed.complete(null);
    }
    if (stopping) {
      serverStopping.complete(null);
    }
    if (finished) {
      peerClosed.cancel(false);
      serverStopping.cancel(false);
    }
  }
}
