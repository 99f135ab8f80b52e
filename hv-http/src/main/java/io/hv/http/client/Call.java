package io.hv.http.client;

import io.hv.http.Headers;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.net.TcpConnection;
import io.hv.timer.Timer;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request to one origin, from the wait for a connection to the end of the response. It is sent
 * a second time if that is safe and a pooled connection proves stale. It belongs to the loop.
 */
final class Call {
  /** Hears how a call turns out, on the loop. */
  interface Listener {
    /** Brings the head. The body is in memory if it came along, and otherwise a stream. */
    void onResponse(Response response);

    /** Says that the call has failed, before or after {@link #onResponse}. */
    void onFailure(HttpClientException failure);

    /** Returns what the reader of a body is told when that fails. */
    default Throwable forReader(HttpClientException failure) {
      return failure;
    }

    /** Returns whether a 101 with these headers is welcome. */
    default boolean takesUpgrade(Headers headers) {
      return false;
    }

    /** Hands over the connection after a welcome 101, with reading paused. */
    default void onUpgrade(Headers headers, TcpConnection connection) {
      connection.close();
    }
  }

  private static final Set<String> IDEMPOTENT =
      Set.of("GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE");

  final Origin origin;
  final Request request;
  final Listener listener;
  private final Agent agent;
  private Stage stage = Stage.QUEUE;
  private @Nullable Pool queue;
  private @Nullable ClientExchange exchange;
  private @Nullable Timer stallTimer;
  private long progressNanos;
  private boolean retried;
  private boolean over;

  Call(Agent agent, Origin origin, Request request, Listener listener) {
    this.agent = agent;
    this.origin = origin;
    this.request = request;
    this.listener = listener;
  }

  void start() {
    agent.serve(this, false);
  }

  void waitIn(Pool pool) {
    queue = pool;
  }

  void rideOn(ClientExchange next) {
    queue = null;
    exchange = next;
    reach(Stage.SEND);
  }

  /** Moves on to a stage, unless it is past it. */
  void reach(Stage next) {
    if (next.compareTo(stage) > 0) {
      stage = next;
    }
    noteProgress();
  }

  void noteProgress() {
    progressNanos = agent.loop.turnNanoTime();
  }

  /** Returns whether it does no harm to send the request twice, and its body is still to be had. */
  boolean isRepeatable() {
    return IDEMPOTENT.contains(request.method()) && request.body().isInMemory();
  }

  boolean mayRetry() {
    return !retried && isRepeatable();
  }

  void retry() {
    if (!over) {
      retried = true;
      exchange = null;
      stage = Stage.QUEUE;
      agent.serve(this, true);
    }
  }

  /** From now on, fails the call if it stands still for too long. Traffic only moves a number. */
  void limitStalls() {
    if (!over) {
      noteProgress();
      stallTimer = agent.loop.runAfter(agent.policy.stallTimeout(), this::checkProgress);
    }
  }

  private void checkProgress() {
    if (stage == Stage.CONNECT || (exchange != null && exchange.isHeldUpHere())) {
      noteProgress();
    }
    Duration limit = agent.policy.stallTimeout();
    Duration left = limit.minusNanos(agent.loop.turnNanoTime() - progressNanos);
    if (left.isPositive()) {
      stallTimer = agent.loop.runAfter(left, this::checkProgress);
    } else {
      fail(Policy.timedOut("nothing moved for the stallTimeout of", limit));
    }
  }

  /** Notes that nothing more can go wrong for the listener. */
  void finish() {
    over = true;
    if (stallTimer != null) {
      stallTimer.cancel();
    }
  }

  /** Gives up whatever it holds and tells the listener, unless it is over. */
  void fail(Throwable cause) {
    if (over) {
      return;
    }
    finish();
    HttpClientException failure = describe(stage, cause);
    if (queue != null) {
      queue.withdraw(this);
    }
    if (exchange != null) {
      exchange.abandon();
    }
    listener.onFailure(failure);
    if (exchange != null) {
      exchange.failBody(listener.forReader(failure));
    }
  }

  HttpClientException describe(Stage when, Throwable cause) {
    String url = origin + Origin.resource(request.target());
    return new HttpClientException(request.method() + " " + url, when, cause);
  }
}
