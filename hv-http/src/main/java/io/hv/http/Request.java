package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.body.BytesBody;
import io.hv.http.body.Collector;
import io.hv.http.codec.Charsets;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Percent;
import io.hv.http.codec.Syntax;
import io.hv.http.codec.Target;
import io.hv.http.codec.UrlEncoded;
import io.hv.http.routing.Deferred;
import io.hv.http.routing.PathPattern;
import io.hv.http.server.ExchangeView;
import io.hv.loop.EventLoop;
import java.lang.ref.SoftReference;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A method, a target, headers and a {@link Body}. Immutable, so it may be kept for ever and used on
 * any thread. A server makes one for each request that it receives; a client or a test makes its
 * own with {@link #get} and the like.
 */
public final class Request {
  static final int DEFAULT_MAX_BODY_BYTES = 10 * 1024 * 1024;

  private static final Attribute<PathPattern.Match> MATCH = Attribute.named("route");

  /**
   * False from the first filter until the body is collected. Hiding even an empty body makes a
   * filter that reads too early fail on the first request it sees.
   */
  private static final Attribute<Boolean> COLLECTED = Attribute.named("collected");

  private record Values(Attribute<?> key, Object value, @Nullable Values older) {}

  private final String method;
  private final String target;
  private final Headers headers;
  private final Body body;
  private final @Nullable ExchangeView exchange;
  private final @Nullable Values values;

  /**
   * Made on demand, and not volatile: threads that race to it at worst each make their own. Soft,
   * because maps can take many times the bytes that the server's memory budget has counted.
   */
  private @Nullable SoftReference<ParsedFields> parsed;

  private Request(
      String method,
      String target,
      Headers headers,
      Body body,
      @Nullable ExchangeView exchange,
      @Nullable Values values) {
    this.method = method;
    this.target = target;
    this.headers = headers;
    this.body = body;
    this.exchange = exchange;
    this.values = values;
  }

  /**
   * Makes a request with no headers and no body.
   *
   * @param url an http or https URL, or just {@code /path?query}. Spaces and other scripts are
   *     percent-encoded, and a fragment is dropped.
   * @throws IllegalArgumentException if the method or the URL is not valid
   */
  public static Request of(String method, String url) {
    Syntax.requireToken("the method", method);
    return new Request(method, toTarget(method, url), Fields.NONE, Body.empty(), null, null);
  }

  /** Makes a GET, as {@link #of} does. */
  public static Request get(String url) {
    return of("GET", url);
  }

  /** Makes a POST, as {@link #of} does. */
  public static Request post(String url, String contentType, Body body) {
    return of("POST", url).withHeader("Content-Type", contentType).withBody(body);
  }

  /** Makes a request as a server does, from a method and a target that it has checked. */
  static Request received(
      String method, String target, Headers headers, Body body, ExchangeView exchange) {
    return new Request(method, target, headers, body, exchange, null);
  }

  private static String toTarget(String method, String url) {
    int fragment = url.indexOf('#');
    String target = Percent.encodeUrl(fragment < 0 ? url : url.substring(0, fragment));
    if (!Target.isValid(method, target)) {
      throw new IllegalArgumentException(
          "the URL " + Syntax.quote(url) + " does not start with http://host, https://host or /");
    }
    return target;
  }

  /** Returns the method, such as {@code GET}. */
  public String method() {
    return method;
  }

  /** Returns the path and query, or the whole URL if one was given, not decoded. Always ASCII. */
  public String target() {
    return target;
  }

  /** Returns the path, not decoded. */
  public String rawPath() {
    String path = target.substring(Target.pathStart(target), Target.pathEnd(target));
    return path.isEmpty() ? "/" : path;
  }

  /** Returns the path, percent-decoded as UTF-8. Segments such as {@code ..} are left in it. */
  public String path() {
    return Percent.decodePath(rawPath());
  }

  /** Returns the host and port that it is addressed to: the URL's, or else {@code Host}. */
  public Optional<String> authority() {
    String authority = Target.authority(target);
    return authority.isEmpty() ? header("Host") : Optional.of(authority);
  }

  /**
   * Returns, decoded, what {@code {name}} matched in the route or in a prefix that it is mounted
   * on. The name {@code *} gives what a wildcard matched, without a slash in front. A value may
   * hold anything, slashes and {@code ..} included, so check it before using it as a file name.
   *
   * @throws IllegalArgumentException if the route has no such parameter
   */
  public String pathParam(String name) {
    PathPattern.Match match = find(MATCH);
    if (match == null) {
      throw new IllegalArgumentException("no route with {" + name + "} has matched " + this);
    }
    return match.param(name);
  }

  /** Returns what follows the question mark, not decoded, if there is one. */
  public Optional<String> rawQuery() {
    int start = queryStart();
    return start > target.length() ? Optional.empty() : Optional.of(target.substring(start));
  }

  /** Returns the first value of a query parameter, decoded. With no {@code =}, that is "". */
  public Optional<String> query(String name) {
    // A scan is cheaper than a map for a few names. Whoever asks for many has listed them first.
    ParsedFields known = parsedSoFar();
    return known != null && known.hasListedQuery()
        ? first(known.query(), name)
        : UrlEncoded.first(target, queryStart(), UTF_8, name);
  }

  /** Returns all the query's parameters, decoded, in order and unmodifiable. */
  public Map<String, List<String>> queryParams() {
    return parsed().query();
  }

  private ParsedFields parsed() {
    ParsedFields known = parsedSoFar();
    if (known == null) {
      known = new ParsedFields(target, headers, body);
      parsed = new SoftReference<>(known);
    }
    return known;
  }

  private @Nullable ParsedFields parsedSoFar() {
    SoftReference<ParsedFields> kept = parsed;
    return kept == null ? null : kept.get();
  }

  private static Optional<String> first(Map<String, List<String>> fields, String name) {
    return Optional.ofNullable(fields.get(name)).map(List::getFirst);
  }

  private int queryStart() {
    return Target.pathEnd(target) + 1;
  }

  /** Returns all the headers. */
  public Headers headers() {
    return headers;
  }

  /** Returns the first value of a header, whose name may be in any case. */
  public Optional<String> header(String name) {
    return headers.get(name);
  }

  /** Returns the value of a cookie as it was set, without any quotes round it. */
  public Optional<String> cookie(String name) {
    return Optional.ofNullable(parsed().cookie(name));
  }

  /**
   * Returns the body: in memory for an ordinary route, and still to be read for a streaming one.
   */
  public Body body() {
    return body;
  }

  /**
   * Returns a copy of the body's bytes.
   *
   * @throws IllegalStateException in a filter or a streaming route, unless it came through {@link
   *     #collect}
   */
  public byte[] bytes() {
    return collectedBody().bytes();
  }

  /** Decodes the body by its declared charset, or else as UTF-8. Throws as {@link #bytes} does. */
  public String text() {
    return Charsets.decode(headers, BytesBody.arrayOf(collectedBody()));
  }

  /**
   * Returns the first value of a field of a posted form, URL-encoded or multipart, decoded. Files
   * are not fields. Throws as {@link #bytes} and {@link #parts} do.
   *
   * @throws HttpException 415, if {@code Content-Type} names anything but a form, and 400 past
   *     10,000 fields
   */
  public Optional<String> form(String name) {
    return first(formParams(), name);
  }

  /** Returns all the fields of a form, unmodifiable. Throws as {@link #form} does. */
  public Map<String, List<String>> formParams() {
    collectedBody();
    return parsed().form();
  }

  /**
   * Returns the parts of a {@code multipart/form-data} body that is in memory. {@link Multipart}
   * reads one of any size. Throws as {@link #bytes} does.
   *
   * @throws HttpException 415 for another type, 400 if it is malformed, and 413 past 1,000 parts or
   *     8 KiB in a part's head
   */
  public List<Part> parts() {
    collectedBody();
    return parsed().parts();
  }

  /** Returns the first of the {@link #parts} with this name. */
  public Optional<Part> part(String name) {
    return parts().stream().filter(part -> part.name().equals(name)).findFirst();
  }

  /**
   * Reads the body into memory, and then passes a request that holds it to {@code handler}, on the
   * loop. Past the server's limit the reply fails with an {@link HttpException} of 413.
   */
  public Reply collect(Handler handler) {
    return collect(exchange == null ? DEFAULT_MAX_BODY_BYTES : exchange.maxBodyBytes(), handler);
  }

  /** Does as {@link #collect(Handler)}, with a limit of its own. */
  public Reply collect(int maxBytes, Handler handler) {
    if (body.isInMemory() && body.length().orElseThrow() <= maxBytes) {
      return Deferred.attempt(handler, isHidden() ? with(COLLECTED, true) : this);
    }
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    Deferred.onThisLoop(
        Collector.collect(body, maxBytes, new CompletableFuture<>()),
        all -> reply.complete(withBody(all).collect(maxBytes, handler)),
        reply::completeExceptionally);
    return Reply.later(reply);
  }

  private Body collectedBody() {
    if (isHidden() || !body.isInMemory()) {
      throw new IllegalStateException(
          "the body of " + this + " has not been collected: go through request.collect(handler)");
    }
    return body;
  }

  private boolean isHidden() {
    return Objects.equals(find(COLLECTED), false);
  }

  /** Makes {@link #bytes} throw until the body is collected, unless it has been. */
  Request withBodyHidden() {
    return find(COLLECTED) == null ? with(COLLECTED, false) : this;
  }

  Request withMatch(PathPattern pattern) {
    return pattern.hasParams() ? with(MATCH, new PathPattern.Match(pattern, target)) : this;
  }

  /** Attaches a value, in place of any that the key had. */
  public <T> Request with(Attribute<T> key, T value) {
    return sameContent(method, new Values(key, Objects.requireNonNull(value, "value"), values));
  }

  /** What a filter has parsed stays parsed for the handler. */
  private Request sameContent(String newMethod, @Nullable Values newValues) {
    Request copy = new Request(newMethod, target, headers, body, exchange, newValues);
    copy.parsed = parsed;
    return copy;
  }

  /** Returns the value that was attached {@link #with} this key. */
  public <T> Optional<T> attribute(Attribute<T> key) {
    return Optional.ofNullable(find(key));
  }

  @SuppressWarnings("unchecked") // with() pairs each key with a value of its type.
  private <T> @Nullable T find(Attribute<T> key) {
    for (Values entry = values; entry != null; entry = entry.older) {
      if (entry.key == key) {
        return (T) entry.value;
      }
    }
    return null;
  }

  /** Changes the method. From a filter, that changes the route. */
  public Request withMethod(String newMethod) {
    return sameContent(Syntax.requireToken("the method", newMethod), values);
  }

  /** Changes the target to a URL as {@link #of} takes it. From a filter, that changes the route. */
  public Request withTarget(String url) {
    return new Request(method, toTarget(method, url), headers, body, exchange, values);
  }

  /**
   * Sets a header in place of any of that name. If the client listed that name in {@code
   * Connection}, it is taken off the list, or the client could have a {@link ReverseProxy} drop
   * what a filter has set. Throws as {@link Headers#plus} does.
   */
  public Request withHeader(String name, String value) {
    Headers changed = headers.with(name, value);
    return changed.hasToken("Connection", name)
        ? withOwn(changed, name::equalsIgnoreCase)
        : new Request(method, target, changed, body, exchange, values);
  }

  /** Replaces all the headers, and takes each off that list as {@link #withHeader} does. */
  public Request withHeaders(Headers newHeaders) {
    return withOwn(Objects.requireNonNull(newHeaders, "headers"), _ -> true);
  }

  private Request withOwn(Headers changed, Predicate<String> isOwn) {
    if (exchange != null && changed.contains("Connection")) {
      List<String> listed = changed.tokens("Connection");
      List<String> kept = listed.stream().filter(isOwn.negate().or(Request::isOption)).toList();
      if (kept.size() < listed.size()) {
        changed = changed.with("Connection", String.join(", ", kept));
      }
    }
    return new Request(method, target, changed, body, exchange, values);
  }

  private static boolean isOption(String token) {
    return Stream.of("keep-alive", "close", "upgrade").anyMatch(token::equalsIgnoreCase);
  }

  /** Replaces the body. */
  public Request withBody(Body newBody) {
    Objects.requireNonNull(newBody, "body");
    return new Request(method, target, headers, newBody, exchange, values);
  }

  /** Returns what the server knows of it, or nothing if no server received it. */
  public Optional<Exchange> exchange() {
    return Optional.ofNullable(exchange);
  }

  /**
   * Returns the loop that received it, or for a request made by hand, the caller's loop.
   *
   * @throws IllegalStateException if there is neither
   */
  public EventLoop loop() {
    return exchange != null ? exchange.loop() : EventLoop.current().orElseThrow(this::notReceived);
  }

  /**
   * Returns the address of the client, or of the proxy in front of it.
   *
   * @throws IllegalStateException if no server received it
   */
  public SocketAddress remoteAddress() {
    return exchange().orElseThrow(this::notReceived).remoteAddress();
  }

  /** Returns whether a server received it over TLS. Behind a proxy that ends TLS, it did not. */
  public boolean isSecure() {
    return exchange != null && exchange.isSecure();
  }

  /** See {@link Exchange#peerClosed}. For a request made by hand it never completes. */
  public CompletableFuture<Void> peerClosed() {
    return exchange == null ? new CompletableFuture<>() : exchange.peerClosed();
  }

  /** See {@link Exchange#serverStopping}. For a request made by hand it never completes. */
  public CompletableFuture<Void> serverStopping() {
    return exchange == null ? new CompletableFuture<>() : exchange.serverStopping();
  }

  private IllegalStateException notReceived() {
    return new IllegalStateException(
        "no server received " + this + ": send it to one, as in a Simulation");
  }

  /** Returns the method and the target. */
  @Override
  public String toString() {
    return method + " " + target;
  }
}
