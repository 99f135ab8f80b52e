package io.hv.http;

import io.hv.http.codec.Syntax;
import io.hv.http.filters.Vary;
import io.hv.http.websocket.Origins;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A filter that lets pages of other origins call a router, by the Fetch standard's CORS protocol.
 * Immutable. Add it before any filter that asks for credentials, as a preflight carries none.
 *
 * <p>It answers preflights itself: 204, or 403 for an origin that is not allowed. Other requests
 * always pass, and it is the browser that hides the response from a page that is not allowed. So it
 * is no defence against a forged form.
 */
public final class Cors implements Filter {
  private static final String ANY = "*";
  private static final String PREFIX = "Access-Control-";
  private static final String ALLOW_ORIGIN = PREFIX + "Allow-Origin";
  private static final String ALLOW_METHODS = PREFIX + "Allow-Methods";
  private static final String ALLOW_HEADERS = PREFIX + "Allow-Headers";
  private static final String CREDENTIALS = PREFIX + "Allow-Credentials";
  private static final String EXPOSE = PREFIX + "Expose-Headers";
  private static final String MAX_AGE = PREFIX + "Max-Age";

  private final Set<String> origins;

  /** Each setting, as the header that states it. */
  private final Headers settings;

  private Cors(Set<String> origins, Headers settings) {
    this.origins = origins;
    this.settings = settings;
  }

  private static Cors of(Set<String> origins) {
    return new Cors(origins, Headers.of()).withMaxAge(Duration.ofMinutes(10));
  }

  /**
   * Allows these origins any method and any header, without credentials.
   *
   * @throws IllegalArgumentException for one that is not like {@code https://example.com:8443}
   */
  public static Cors allowing(String... origins) {
    return of(Arrays.stream(origins).map(Origins::require).collect(Collectors.toSet()));
  }

  /** The same for every origin, which suits an API that is public. */
  public static Cors allowingAnyOrigin() {
    return of(Set.of(ANY));
  }

  /** Allows only these methods, besides GET, HEAD and POST, which browsers always allow. */
  public Cors withMethods(String... methods) {
    return withList(ALLOW_METHODS, "the method", methods);
  }

  /** Allows only these request headers, besides those that browsers always allow. */
  public Cors withHeaders(String... names) {
    return withList(ALLOW_HEADERS, "the header", names);
  }

  /** Lets pages read these response headers, such as {@code ETag} or {@code Location}. */
  public Cors withExposedHeaders(String... names) {
    return withList(EXPOSE, "the header", names);
  }

  /**
   * Lets pages send the user's cookies and read the answers.
   *
   * @throws IllegalStateException if any origin is allowed, as every site could act as the user
   */
  public Cors withCredentials() {
    if (origins.contains(ANY)) {
      throw new IllegalStateException(
          "credentials for any origin would let every site act as the user: use Cors.allowing");
    }
    return with(CREDENTIALS, "true");
  }

  /** Sets how long a browser may keep the answer to a preflight. 10 minutes by default. */
  public Cors withMaxAge(Duration age) {
    return with(MAX_AGE, Long.toString(Require.notNegative("maxAge", age).toSeconds()));
  }

  private Cors withList(String setting, String what, String... items) {
    Arrays.stream(items).forEach(item -> Syntax.requireToken(what, item));
    return with(setting, String.join(", ", items));
  }

  private Cors with(String setting, String value) {
    return new Cors(origins, settings.with(setting, value));
  }

  @Override
  public Reply filter(Request request, Handler next) throws Exception {
    boolean any = origins.contains(ANY);
    Optional<String> origin = request.header("Origin");
    Optional<String> allowed = any ? Optional.of(ANY) : origin.filter(origins::contains);
    Optional<String> method = request.header(PREFIX + "Request-Method");
    if (request.method().equals("OPTIONS") && origin.isPresent() && method.isPresent()) {
      if (allowed.isEmpty()) {
        throw new HttpException(
            403, "the origin " + Syntax.quote(origin.get()) + " is not allowed");
      }
      Response answer = grant(Response.of(204), allowed, MAX_AGE);
      answer = set(answer, ALLOW_METHODS, settings.get(ALLOW_METHODS).or(() -> method));
      Optional<String> asked = request.header(PREFIX + "Request-Headers");
      return set(answer, ALLOW_HEADERS, settings.get(ALLOW_HEADERS).or(() -> asked));
    }
    return next.handle(request)
        .map(response -> grant(any ? response : Vary.on(response, "Origin"), allowed, EXPOSE));
  }

  private Response grant(Response response, Optional<String> origin, String setting) {
    if (origin.isEmpty()) {
      return response;
    }
    Response granted = set(response, ALLOW_ORIGIN, origin);
    granted = set(granted, CREDENTIALS, settings.get(CREDENTIALS));
    return set(granted, setting, settings.get(setting));
  }

  private static Response set(Response response, String name, Optional<String> value) {
    return value.map(text -> response.withHeader(name, text)).orElse(response);
  }
}
