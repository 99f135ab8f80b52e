package io.hv.http.client;

import io.hv.http.HttpClientException.Stage;
import io.hv.http.body.Loops;
import io.hv.http.codec.Fields;
import io.hv.net.TcpConnection;
import io.hv.timer.Timer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One loop's connections to one origin, and the calls that wait for one. It belongs to that loop.
 *
 * <p>The connection used last is used next, so that a surplus grows old and is closed. A call that
 * opens a connection waits for that one, and alone hears if the attempt fails.
 */
final class Pool {
  final Agent agent;
  final Origin origin;
  final Fields hostField;
  private final Set<ClientConnection> open = new LinkedHashSet<>();
  private final Deque<ClientConnection> idle = new ArrayDeque<>();
  private final Map<Call, CompletableFuture<TcpConnection>> connecting = new LinkedHashMap<>();
  private final SequencedSet<Call> waiting = new LinkedHashSet<>();
  private @Nullable Timer eviction;
  private boolean settling;

  Pool(Agent agent, Origin origin) {
    this.agent = agent;
    this.origin = origin;
    hostField = Fields.NONE.plus("Host", origin.authority());
  }

  void serve(Call call, boolean retry) {
    call.waitIn(this);
    if (!idle.isEmpty()) {
      idle.removeLast().carry(call);
    } else if (hasRoom() && (retry || waiting.isEmpty())) {
      connect(call);
    } else if (retry) {
      waiting.addFirst(call);
    } else if (waiting.size() < agent.policy.maxWaiting()) {
      waiting.addLast(call);
    } else {
      call.fail(
          new IOException(
              "all %d connections are busy and %d requests wait: raise maxConnections or maxWaiting"
                  .formatted(agent.policy.maxConnections(), waiting.size())));
    }
  }

  private boolean hasRoom() {
    return open.size() + connecting.size() < agent.policy.maxConnections();
  }

  private void connect(Call call) {
    call.reach(Stage.CONNECT);
    CompletableFuture<TcpConnection> attempt;
    try {
      attempt =
          agent
              .dialer(origin)
              .handlerPerConnection(() -> new ClientConnection(this, call))
              .connectOnce(origin.host(), origin.port());
    } catch (RuntimeException badSettings) {
      attempt = CompletableFuture.failedFuture(badSettings);
    }
    connecting.put(call, attempt);
    attempt.whenComplete(
        (_, failure) -> {
          if (failure != null && connecting.remove(call) != null) {
            call.fail(Loops.unwrap(failure));
          }
        });
  }

  /** Takes in a new connection, and starts the call that asked for it. */
  void onOpened(ClientConnection connection, Call call) {
    // Otherwise the attempt has been cancelled, which closes what it brings.
    if (connecting.remove(call) != null) {
      open.add(connection);
      connection.carry(call);
    }
  }

  /** Forgets a call that has ended before it had a connection. */
  void withdraw(Call call) {
    waiting.remove(call);
    CompletableFuture<TcpConnection> attempt = connecting.remove(call);
    if (attempt != null) {
      attempt.cancel(false);
    }
    settle();
  }

  /** Takes back a connection that can carry another exchange. */
  void release(ClientConnection connection) {
    if (!waiting.isEmpty()) {
      connection.carry(waiting.removeFirst());
    } else if (agent.isRunning()) {
      connection.idleSinceNanos = agent.loop.turnNanoTime();
      idle.addLast(connection);
      if (eviction == null) {
        eviction = agent.loop.runAfter(agent.policy.keepAliveTimeout(), this::evict);
      }
    } else {
      connection.close();
    }
  }

  /** Frees the place of a connection that has closed, or has left HTTP. */
  void remove(ClientConnection connection) {
    open.remove(connection);
    idle.remove(connection);
    settle();
  }

  /** A call that fails here comes back through {@link #withdraw}, which must not recurse. */
  private void settle() {
    if (settling) {
      return;
    }
    settling = true;
    try {
      while (!waiting.isEmpty() && hasRoom()) {
        connect(waiting.removeFirst());
      }
    } finally {
      settling = false;
    }
    if (open.isEmpty() && connecting.isEmpty()) {
      if (eviction != null) {
        eviction.cancel();
      }
      agent.onEmpty(this);
    }
  }

  private void evict() {
    eviction = null;
    while (!idle.isEmpty() && eviction == null) {
      long idleNanos = agent.loop.nanoTime() - idle.getFirst().idleSinceNanos;
      Duration left = agent.policy.keepAliveTimeout().minusNanos(idleNanos);
      if (left.isPositive()) {
        eviction = agent.loop.runAfter(left, this::evict);
      } else {
        idle.getFirst().close();
      }
    }
  }

  void closeIdle() {
    while (!idle.isEmpty()) {
      idle.getFirst().close();
    }
  }

  void failAll(Throwable cause) {
    List.copyOf(waiting).forEach(call -> call.fail(cause));
    List.copyOf(connecting.keySet()).forEach(call -> call.fail(cause));
    List.copyOf(open).forEach(connection -> connection.cut(cause));
  }
}
