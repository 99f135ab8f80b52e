package io.hv.http.client;

import io.hv.http.Body;
import io.hv.http.Headers;
import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.HttpException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.body.Collector;
import io.hv.http.body.Loops;
import io.hv.timer.Timer;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * What a client's user asked for: a call and the redirects that follow it, under one deadline, with
 * the outcome in a future. It is made on any thread and then belongs to the loop.
 */
public final class Fetch implements Call.Listener {
  /** What a client's builder held, beyond the settings of connections. */
  public record Rules(Duration timeout, int maxBodyBytes, int maxRedirects, boolean gzip) {}

  private final Agent agent;
  private final Rules rules;
  private final boolean collects;
  private final boolean inflates;
  private final CompletableFuture<Response> result;
  private Call call;
  private int redirects;

  private Fetch(Agent agent, Rules rules, Request request, boolean collects) {
    this.agent = agent;
    this.collects = collects;
    this.rules = rules;
    inflates = collects && rules.gzip() && Gunzip.suits(request);
    Headers headers = Policy.withUserAgent(request.headers());
    if (inflates) {
      headers = headers.plus("Accept-Encoding", "gzip");
    }
    call = new Call(agent, Origin.of(request.target()), request.withHeaders(headers), this);
    result = agent.loop.newFuture();
  }

  /** Sends a request. The future waits for the whole body if it {@code collects}. */
  public static CompletableFuture<Response> start(
      Agent agent, Rules rules, Request request, boolean collects) {
    Fetch fetch = new Fetch(agent, rules, request, collects);
    try {
      agent.loop.runInLoop(fetch::begin);
    } catch (RejectedExecutionException closed) {
      fetch.onFailure(fetch.call.describe(Stage.QUEUE, closed));
    }
    return fetch.result;
  }

  private void begin() {
    if (result.isDone() || !agent.isRunning()) {
      call.fail(Agent.shutDown());
      return;
    }
    Timer deadline = agent.loop.runAfter(rules.timeout(), this::expire);
    agent.onFetchBegun();
    result.whenComplete(
        (_, failure) -> {
          deadline.cancel();
          if (failure != null) {
            // It was cancelled or timed out from outside, or else the call is over already.
            call.fail(failure);
          }
          agent.onFetchEnded();
        });
    call.start();
  }

  private void expire() {
    Throwable cause = Policy.timedOut("it took longer than the timeout of", rules.timeout());
    call.fail(cause);
    // The call is over already if its body is being inflated.
    fail(Stage.BODY, cause);
  }

  @Override
  public void onResponse(Response response) {
    try {
      Request next =
          rules.maxRedirects() == 0 ? null : Redirects.next(call.origin, call.request, response);
      if (next != null) {
        response.body().discard();
        follow(next);
        return;
      }
    } catch (IllegalArgumentException badLocation) {
      response.body().discard();
      fail(Stage.REDIRECT, badLocation);
      return;
    }
    if (collects) {
      collect(response);
    } else {
      call.limitStalls();
      succeed(response);
    }
  }

  private void follow(Request next) {
    if (redirects++ == rules.maxRedirects()) {
      String fault = "there are more than " + rules.maxRedirects() + ": raise maxRedirects";
      fail(Stage.REDIRECT, new ProtocolException(fault));
    } else if (!result.isDone()) {
      call = new Call(agent, Origin.of(next.target()), next, this);
      call.start();
    }
  }

  private void collect(Response response) {
    Body body = response.body();
    if (body.isInMemory() && body.length().orElseThrow() <= rules.maxBodyBytes()) {
      decode(response);
    } else {
      // As a task, so that the connection is back in its pool before the user sends again.
      Collector.collect(body, rules.maxBodyBytes(), new CompletableFuture<>())
          .thenAcceptAsync(all -> decode(response.withBody(all)), agent.loop)
          .exceptionally(this::failInBody);
    }
  }

  private void decode(Response response) {
    if (inflates && Gunzip.isUsedBy(response)) {
      Gunzip.inflate(agent.loop, response, rules.maxBodyBytes())
          .thenAccept(this::succeed)
          .exceptionally(this::failInBody);
    } else {
      succeed(response);
    }
  }

  private void succeed(Response response) {
    if (!result.complete(response)) {
      response.body().discard();
    }
  }

  private @Nullable Void failInBody(Throwable failure) {
    Throwable cause = Loops.unwrap(failure);
    if (cause instanceof HttpException tooLarge) {
      cause = new IOException(tooLarge.getMessage() + ": raise maxBodyBytes, or use stream()");
    }
    fail(Stage.BODY, cause);
    return null;
  }

  private void fail(Stage stage, Throwable cause) {
    if (!result.isDone()) {
      onFailure(call.describe(stage, cause));
    }
  }

  @Override
  public void onFailure(HttpClientException failure) {
    call.request.body().discard();
    result.completeExceptionally(failure);
  }
}
