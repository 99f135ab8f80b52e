package io.hv.http;

import io.hv.http.body.Loops;
import io.hv.http.client.Agent;
import io.hv.http.client.Fetch;
import io.hv.http.client.Policy;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * Sends HTTP/1.1 requests, plain or over TLS. Safe on any thread. It does not own its loops: close
 * it first and them after.
 *
 * <p>Each loop keeps its own connections to each origin. A request that is sent from one of the
 * client's loops stays on that loop, and any other takes the next in turn.
 *
 * <p>If a pooled connection closes before a byte of the response has come, a GET, HEAD, PUT,
 * DELETE, OPTIONS or TRACE whose body is in memory is sent once more. Nothing else is retried.
 */
public final class HttpClient implements AutoCloseable {
  private final EventLoopGroup loops;
  private final Fetch.Rules rules;
  private final Map<EventLoop, Agent> agents = new LinkedHashMap<>();

  private HttpClient(EventLoopGroup loops, Policy policy, Fetch.Rules rules) {
    this.rules = rules;
    this.loops = loops;
    loops.loops().forEach(loop -> agents.put(loop, new Agent(loop, policy)));
  }

  /** Begins a client whose connections all run on one loop. */
  public static Builder on(EventLoop loop) {
    return on(EventLoopGroup.of(List.of(loop)));
  }

  /** Begins a client for all the loops of a group, such as a server's. */
  public static Builder on(EventLoopGroup loops) {
    return new Builder(Objects.requireNonNull(loops, "loops"));
  }

  /**
   * Sends a request and reads the whole response into memory.
   *
   * <p>{@code Host} and {@code User-Agent} are added if they are missing, and {@code
   * Content-Length} and {@code Transfer-Encoding} are taken from the body.
   *
   * @return a future that completes on the loop with a response of any status, or fails with an
   *     {@link HttpClientException}. Cancelling it, or its {@code orTimeout}, gives the request up.
   * @throws IllegalArgumentException if the target is not a whole URL with a valid host and port
   */
  public CompletableFuture<Response> send(Request request) {
    return Fetch.start(agent(), rules, request, true);
  }

  /**
   * Does as {@link #send}, but completes once the head has arrived. The body has no limit, is not
   * inflated, and is read from the socket only as fast as it is used. Read it or {@linkplain
   * Body#discard discard} it, since it holds a connection. If it is cut short, its reader gets an
   * {@link HttpClientException}.
   */
  public CompletableFuture<Response> stream(Request request) {
    return Fetch.start(agent(), rules, request, false);
  }

  private Agent agent() {
    Agent here = agents.get(Loops.current());
    return here != null ? here : Objects.requireNonNull(agents.get(loops.next()));
  }

  /**
   * Refuses new requests and closes idle connections. Requests and bodies that are still in
   * progress after {@code grace} fail.
   *
   * @return a future that completes when none is left
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    Objects.requireNonNull(grace, "grace");
    return agents.values().stream()
        .map(agent -> agent.shutdown(grace))
        .reduce((some, more) -> some.thenCompose(_ -> more))
        .orElseThrow();
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    CompletableFuture<Void> done = shutdown(Duration.ZERO);
    if (Loops.current() == null && loops.loops().stream().noneMatch(EventLoop::isInLoopThread)) {
      done.join();
    }
  }

  /** The settings of a client. Limits and timeouts must be positive, except where it says so. */
  public static final class Builder extends CallerBuilder<Builder> {
    private final EventLoopGroup loops;
    private Duration timeout = Duration.ofSeconds(30);
    private int maxBodyBytes = Request.DEFAULT_MAX_BODY_BYTES;
    private int maxRedirects = 10;
    private boolean gzip = true;

    private Builder(EventLoopGroup loops) {
      super(64);
      this.loops = loops;
    }

    @Override
    Builder self() {
      return this;
    }

    /**
     * Limits the time until a request's future completes: waiting, connecting, sending, redirects,
     * and for {@link HttpClient#send} the body. 30 seconds by default.
     */
    public Builder timeout(Duration timeout) {
      this.timeout = Require.positive("timeout", timeout);
      return this;
    }

    /** Sets the largest body that {@code send} takes, also once inflated. 10 MiB by default. */
    public Builder maxBodyBytes(int limit) {
      maxBodyBytes = Require.atLeast(1, "maxBodyBytes", limit);
      return this;
    }

    /**
     * Sets how many redirects a request follows before it fails; 10 by default. With zero, a
     * redirect is the response. So is one from https to http, or one that needs a file or stream
     * sent again. Another origin gets only the headers that are known to hold no credentials.
     */
    public Builder maxRedirects(int limit) {
      maxRedirects = Require.atLeast(0, "maxRedirects", limit);
      return this;
    }

    /**
     * Sets whether {@code send} asks for gzip and inflates it. On by default, but never for a HEAD,
     * or a request that has its own {@code Accept-Encoding} or a {@code Range}.
     */
    public Builder gzip(boolean wanted) {
      gzip = wanted;
      return this;
    }

    /** Makes the client, which connects only once it has something to send. */
    public HttpClient build() {
      Fetch.Rules rules = new Fetch.Rules(timeout, maxBodyBytes, maxRedirects, gzip);
      return new HttpClient(loops, policy(), rules);
    }
  }
}
