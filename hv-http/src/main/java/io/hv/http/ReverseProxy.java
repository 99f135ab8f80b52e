package io.hv.http;

import io.hv.http.client.Agent;
import io.hv.http.client.Origin;
import io.hv.http.client.Policy;
import io.hv.http.client.Upstreams;
import io.hv.http.codec.Syntax;
import io.hv.loop.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Passes requests on to other servers, in turn, and their responses back. Bodies stream both ways
 * with back-pressure, and WebSockets pass through. Give it a {@link Router#streaming} route, or
 * make it the {@link Router#notFound} handler.
 *
 * <p>It works on the loop that received the request, where it keeps its connections. They close
 * when they have been idle for long enough or the loop ends, so it needs no closing itself.
 *
 * <p>An upstream that cannot be reached is skipped for a while, and the request goes to the next.
 * So does a request that is safe to repeat, if its connection is lost before the response's head.
 * With none left to try, the reply fails with an {@link HttpException}: 504 after a timeout, 503 if
 * too many requests are waiting, and otherwise 502. The client is not told the cause; the log is. A
 * path with a {@code ..} segment gets a 400.
 */
public final class ReverseProxy implements Handler {
  /** Some servers take a backslash for a slash, and end a segment at a semicolon or a hash. */
  private static final Pattern PARENT_SEGMENT = Pattern.compile("[/\\\\]\\.\\.([/\\\\;#]|$)");

  private final Policy policy;
  private final Upstreams.Rules rules;
  private final Map<EventLoop, Upstreams> upstreams = new ConcurrentHashMap<>();

  private ReverseProxy(Policy policy, Upstreams.Rules rules) {
    this.policy = policy;
    this.rules = rules;
  }

  /** Begins a proxy, as {@link #to(List)} does. */
  public static Builder to(String... upstreams) {
    return to(List.of(upstreams));
  }

  /**
   * Begins a proxy to servers such as {@code https://api.internal} or {@code 10.0.0.5:8080}, which
   * means http.
   *
   * @throws IllegalArgumentException if there is none, or one is not valid or has a path
   */
  public static Builder to(List<String> upstreams) {
    if (upstreams.isEmpty()) {
      throw new IllegalArgumentException("a proxy needs an upstream, such as http://host:8080");
    }
    return new Builder(upstreams.stream().map(ReverseProxy::origin).toList());
  }

  private static Origin origin(String upstream) {
    Request url = Request.get((upstream.contains("://") ? "" : "http://") + upstream.strip());
    Origin origin = Origin.of(url.target());
    if (!url.rawPath().equals("/") || url.rawQuery().isPresent()) {
      throw new IllegalArgumentException(
          "the upstream %s has a path or query: give %s, and change paths with request.withTarget"
              .formatted(Syntax.quote(upstream), origin));
    }
    return origin;
  }

  @Override
  public Reply handle(Request request) {
    if (climbs(request.path())) {
      return Reply.failed(new HttpException(400, "the path has a .. segment: send it resolved"));
    }
    EventLoop loop = request.loop();
    Upstreams here = upstreams.get(loop);
    if (here == null) {
      here = upstreams.computeIfAbsent(loop, _ -> new Upstreams(new Agent(loop, policy), rules));
    }
    return here.forward(request);
  }

  /** An upstream would resolve it to a path that this route and its filters never saw. */
  private static boolean climbs(String path) {
    return path.contains("..") && PARENT_SEGMENT.matcher(path).find();
  }

  /** The settings of a proxy. */
  public static final class Builder extends CallerBuilder<Builder> {
    private final List<Origin> origins;
    private Duration skipFor = Duration.ofSeconds(5);
    private boolean keepHost = true;
    private boolean trustForwarded;

    private Builder(List<Origin> origins) {
      super(1024);
      this.origins = origins;
    }

    @Override
    Builder self() {
      return this;
    }

    /**
     * Sets how long an upstream that could not be reached is tried only as a last resort. Then one
     * request at such intervals tries it, until one is answered. 5 seconds by default.
     */
    public Builder skipFor(Duration time) {
      skipFor = Require.positive("skipFor", time);
      return this;
    }

    /** Sets whether upstreams get the client's {@code Host}, as by default, or their own. */
    public Builder keepHost(boolean keep) {
      keepHost = keep;
      return this;
    }

    /**
     * Sets whether the {@code Forwarded}, {@code X-Forwarded-*} and {@code X-Real-IP} headers of a
     * request are passed on. Any client can write them, so by default they are dropped: switch this
     * on only behind another proxy. This proxy's own entry always comes last.
     */
    public Builder trustForwarded(boolean trust) {
      trustForwarded = trust;
      return this;
    }

    /** Makes the handler, which can serve any number of loops and servers. */
    public ReverseProxy build() {
      return new ReverseProxy(
          policy(), new Upstreams.Rules(origins, skipFor, keepHost, trustForwarded));
    }
  }
}
