package io.hv.http.client;

import io.hv.http.body.Loops;
import io.hv.http.codec.Encoder;
import io.hv.loop.EventLoop;
import io.hv.net.TcpClient;
import io.hv.net.Tls;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All that one client or proxy has on one loop. {@link #shutdown} works from any thread; the rest
 * belongs to the loop.
 */
public final class Agent {
  private enum State {
    RUNNING,
    /** Requests that have begun may finish, redirects and all. */
    STOPPING,
    STOPPED
  }

  final EventLoop loop;
  final Policy policy;
  final Encoder encoder = new Encoder();

  /** A pool is here only while it has a connection or a call, so origins do not pile up. */
  private final Map<Origin, Pool> pools = new LinkedHashMap<>();

  private final List<CompletableFuture<Void>> shutdowns = new ArrayList<>();
  private State state = State.RUNNING;
  private @Nullable Tls tls;
  private int fetches;

  public Agent(EventLoop loop, Policy policy) {
    this.loop = loop;
    this.policy = policy;
  }

  static IOException shutDown() {
    return new SocketException("the client has shut down");
  }

  boolean isRunning() {
    return state == State.RUNNING;
  }

  /** Finds the call a connection, or fails it. A retry goes ahead of the queue. */
  void serve(Call call, boolean retry) {
    if (state == State.STOPPED) {
      call.fail(shutDown());
      return;
    }
    Pool pool = pools.get(call.origin);
    if (pool == null) {
      pool = new Pool(this, call.origin);
      pools.put(call.origin, pool);
    }
    pool.serve(call, retry);
  }

  /** Returns the settings for connections to an origin. */
  TcpClient.Builder dialer(Origin origin) {
    TcpClient.Builder dialer =
        TcpClient.on(loop)
            .connectTimeout(policy.connectTimeout())
            .writeTimeout(policy.stallTimeout());
    if (origin.secure()) {
      if (tls == null) {
        // RFC 9112, 9.8: a body that ends at the close is whole only if close_notify ended it.
        tls = Objects.requireNonNullElseGet(policy.tls(), Tls::client).requireCloseNotify();
      }
      dialer.tls(tls);
    }
    policy.tcp().accept(dialer);
    return dialer;
  }

  void onEmpty(Pool pool) {
    pools.remove(pool.origin, pool);
    finishShutdown();
  }

  void onFetchBegun() {
    fetches++;
  }

  void onFetchEnded() {
    fetches--;
    finishShutdown();
  }

  /** Returns a future that completes when nothing is left, which a closed loop also means. */
  public CompletableFuture<Void> shutdown(Duration grace) {
    CompletableFuture<Void> done = loop.newFuture();
    Loops.queue(loop, () -> stop(grace, done));
    return done.exceptionally(_ -> null);
  }

  private void stop(Duration grace, CompletableFuture<Void> done) {
    if (state == State.RUNNING) {
      state = State.STOPPING;
    }
    shutdowns.add(done);
    List.copyOf(pools.values()).forEach(Pool::closeIdle);
    finishShutdown();
    if (!done.isDone()) {
      CompletableFuture<Void> deadline = loop.delay(grace);
      deadline.thenRun(this::cut);
      done.thenRun(() -> deadline.cancel(false));
    }
  }

  private void cut() {
    state = State.STOPPED;
    List.copyOf(pools.values()).forEach(pool -> pool.failAll(shutDown()));
  }

  private void finishShutdown() {
    while (!shutdowns.isEmpty() && fetches == 0 && pools.isEmpty()) {
      shutdowns.removeLast().complete(null);
    }
  }
}
