package io.hv.http;

import io.hv.http.codec.Syntax;
import io.hv.http.routing.Deferred;
import io.hv.http.routing.PathPattern;
import io.hv.http.routing.Route;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends each request through filters to the handler for its method and path.
 *
 * <p>A pattern is made of literal segments, {@code {name}} for any one segment that is not empty,
 * and at the end {@code *} for all the rest, or nothing. Case counts, and so does a trailing slash.
 * Where several routes match, the order of declaration does not matter: from left to right, a
 * literal beats a parameter, which beats a wildcard. Two routes for the same requests throw {@link
 * IllegalArgumentException}, when they are added or else when the server starts.
 *
 * <p>HEAD goes to the GET route, OPTIONS gets a 204 and any other method that a path lacks gets a
 * 405, both with {@code Allow}.
 *
 * <p>Build it on one thread. Once it is in use it cannot change, and any thread may call it.
 */
public final class Router implements Handler {
  /** In place of a method: every method for which the pattern has no route of its own. */
  public static final String ANY_METHOD = Route.ANY;

  /**
   * Answers for a handler or filter that failed.
   *
   * @param <T> the kind of failure
   */
  @FunctionalInterface
  public interface ErrorHandler<T extends Throwable> {
    /** Returns the reply, on the request's loop. */
    Reply handle(Request request, T failure) throws Exception;
  }

  /** Holds the place of a mounted router among the routes. */
  private record Mount(String prefix, Router router) implements Handler {
    @Override
    public Reply handle(Request request) {
      return router.handle(request);
    }
  }

  private final Map<String, Route> routes = new LinkedHashMap<>();
  private final List<Filter> filters = new ArrayList<>();
  private final List<Dispatcher.ErrorHook<?>> errorHooks = new ArrayList<>();
  private @Nullable Handler notFound;
  private boolean inUse;
  private volatile @Nullable Handler compiled;

  /** Makes a router that answers 404 to everything. */
  public Router() {}

  /** Adds a {@link #route} for GET, and so for HEAD. */
  public Router get(String pattern, Handler handler) {
    return route("GET", pattern, handler);
  }

  /** Adds a {@link #route} for POST. */
  public Router post(String pattern, Handler handler) {
    return route("POST", pattern, handler);
  }

  /** Adds a {@link #route} for PUT. */
  public Router put(String pattern, Handler handler) {
    return route("PUT", pattern, handler);
  }

  /** Adds a {@link #route} for PATCH. */
  public Router patch(String pattern, Handler handler) {
    return route("PATCH", pattern, handler);
  }

  /** Adds a {@link #route} for DELETE. */
  public Router delete(String pattern, Handler handler) {
    return route("DELETE", pattern, handler);
  }

  /** Adds a route whose handler runs once the body is in memory. Past the server's limit: 413. */
  public Router route(String method, String pattern, Handler handler) {
    Objects.requireNonNull(handler, "handler");
    return add(method, pattern, request -> request.collect(handler));
  }

  /**
   * Adds a route whose handler runs once the head has arrived, and reads {@link Request#body} at
   * its own pace. It has to start reading before it replies, or return the body in its response.
   * Past {@code maxBytes} the body fails with a 413; if the length is known, before the handler.
   */
  public Router streaming(String method, String pattern, long maxBytes, Handler handler) {
    Objects.requireNonNull(handler, "handler");
    Require.atLeast(0, "maxBytes of " + pattern, maxBytes);
    return add(
        method,
        pattern,
        request ->
            handler.handle(request.withBodyHidden().withBody(request.body().limit(maxBytes))));
  }

  /**
   * Gives {@code router} the paths at and below {@code prefix}, which may have parameters. Its
   * patterns go on from the prefix, where {@code /} stands for the prefix with or without a slash.
   * This router's filters run before its own, and this router's hooks serve where it has none.
   */
  public Router mount(String prefix, Router router) {
    String base = withoutSlash(prefix);
    if (router.contains(this)) {
      throw new IllegalArgumentException("cannot mount a router inside itself, on " + prefix);
    }
    return add(ANY_METHOD, base + "/*", new Mount(base, router));
  }

  /** Serves a folder at and below {@code prefix}, as {@link StaticFiles#folder} does. */
  public Router files(String prefix, Path folder) {
    return files(prefix, StaticFiles.folder(folder));
  }

  /**
   * Serves files at and below {@code prefix}. A request of any method for one that is missing goes
   * to {@link #notFound}.
   */
  public Router files(String prefix, StaticFiles files) {
    return add("GET", withoutSlash(prefix) + "/*", Objects.requireNonNull(files, "files"));
  }

  private static String withoutSlash(String prefix) {
    return prefix.endsWith("/") ? prefix.substring(0, prefix.length() - 1) : prefix;
  }

  /** Adds a filter. All run in the order added, for every request, also one that has no route. */
  public Router filter(Filter filter) {
    requireUnused();
    filters.add(Objects.requireNonNull(filter, "filter"));
    return this;
  }

  /** Sets what answers when no route has the path. The body is not collected for it. */
  public Router notFound(Handler handler) {
    requireUnused();
    notFound = Objects.requireNonNull(handler, "handler");
    return this;
  }

  /**
   * Adds a hook for handlers and filters that throw or whose reply fails. The first hook whose type
   * fits is used, and the filters in front see its response. An {@link HttpException} is an answer
   * already, so only a hook for exactly that type gets it.
   */
  public <T extends Throwable> Router onError(Class<T> type, ErrorHandler<? super T> handler) {
    requireUnused();
    errorHooks.add(new Dispatcher.ErrorHook<>(type, Objects.requireNonNull(handler, "handler")));
    return this;
  }

  /** Answers a request, such as one that a test has made. A failure comes as a failed reply. */
  @Override
  public Reply handle(Request request) {
    return Deferred.attempt(compiled(), request);
  }

  /** Throws if a route conflicts with one of a mounted router. */
  Handler compiled() {
    Handler handler = compiled;
    if (handler == null) {
      handler = compile("", Dispatcher::notFound, List.of(), new HashMap<>());
      compiled = handler;
    }
    return handler;
  }

  /** Patterns are made absolute, so that a mounted router needs no state in the request. */
  private Handler compile(
      String prefix,
      Handler outerNotFound,
      List<Dispatcher.ErrorHook<?>> outerHooks,
      Map<String, Route> taken) {
    inUse = true;
    Handler missing = notFound == null ? outerNotFound : notFound;
    List<Dispatcher.ErrorHook<?>> hooks = new ArrayList<>(errorHooks);
    hooks.addAll(outerHooks);
    List<Route> all = new ArrayList<>();
    for (Route route : routes.values()) {
      PathPattern pattern = route.pattern().under(prefix);
      if (route.handler() instanceof Mount(String base, Router router)) {
        Handler inner = router.compile(prefix + base, missing, hooks, taken);
        all.add(new Route(ANY_METHOD, pattern, inner));
        continue;
      }
      Handler handler =
          route.handler() instanceof StaticFiles files ? files.orElse(missing) : route.handler();
      all.add(new Route(route.method(), pattern, handler));
      all.getLast().claim(taken);
      if (route.pattern().toString().equals("/") && !prefix.isEmpty()) {
        all.add(new Route(route.method(), new PathPattern(prefix), route.handler()));
        all.getLast().claim(taken);
      }
    }
    return new Dispatcher(all, missing, hooks).behind(filters);
  }

  private Router add(String method, String pattern, Handler handler) {
    requireUnused();
    if (Syntax.requireToken("the method", method).chars().anyMatch(Character::isLowerCase)) {
      throw new IllegalArgumentException("write the method " + method + " in capitals");
    }
    new Route(method, new PathPattern(pattern), handler).claim(routes);
    return this;
  }

  private boolean contains(Router other) {
    return this == other
        || routes.values().stream()
            .anyMatch(
                route -> route.handler() instanceof Mount mount && mount.router.contains(other));
  }

  private void requireUnused() {
    if (inUse) {
      throw new IllegalStateException("this router is in use: finish it before the server listens");
    }
  }
}
