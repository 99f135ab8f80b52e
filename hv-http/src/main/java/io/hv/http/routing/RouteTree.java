package io.hv.http.routing;

import io.hv.http.codec.Percent;
import io.hv.http.codec.Target;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Routes by path segment, so the time to find one does not depend on how many there are. At each
 * segment a literal is tried first, then a parameter, then a wildcard. Once it is built, any number
 * of threads may search it.
 */
public final class RouteTree {
  private final SegmentTable literals = new SegmentTable();

  private @Nullable RouteTree param;
  private @Nullable RouteTree wildcard;
  private Route[] routes = {};

  public void add(Route route) {
    RouteTree node = this;
    for (String segment : route.pattern().segments()) {
      node = node.child(segment);
    }
    node.routes = Arrays.copyOf(node.routes, node.routes.length + 1);
    node.routes[node.routes.length - 1] = route;
  }

  private RouteTree child(String segment) {
    if (segment.equals(PathPattern.WILDCARD)) {
      wildcard = wildcard == null ? new RouteTree() : wildcard;
      return wildcard;
    }
    if (segment.startsWith("{")) {
      param = param == null ? new RouteTree() : param;
      return param;
    }
    return literals.add(Percent.decodePath(segment));
  }

  /** Returns the best route for a request. HEAD falls back to GET. */
  public @Nullable Route find(String method, String target) {
    return search(method, target, null);
  }

  /** Returns the methods of all the routes that match a target. */
  public Set<String> methods(String target) {
    Set<String> methods = new TreeSet<>();
    search("", target, methods);
    return methods;
  }

  private @Nullable Route search(String method, String target, @Nullable Set<String> others) {
    int end = Target.pathEnd(target);
    return search(method, target, Math.min(Target.pathStart(target) + 1, end), end, others);
  }

  /** Each node is visited at most once, and the depth is that of the longest pattern. */
  private @Nullable Route search(
      String method, String target, int from, int pathEnd, @Nullable Set<String> others) {
    Route found = null;
    if (from > pathEnd) {
      found = select(method, others);
    } else {
      int end = PathPattern.segmentEnd(target, from, pathEnd);
      RouteTree literal = literals.find(target, from, end);
      if (literal != null) {
        found = literal.search(method, target, end + 1, pathEnd, others);
      }
      if (found == null && param != null && end > from) {
        found = param.search(method, target, end + 1, pathEnd, others);
      }
    }
    return found == null && wildcard != null ? wildcard.select(method, others) : found;
  }

  private @Nullable Route select(String method, @Nullable Set<String> others) {
    Route fallback = null;
    for (Route route : routes) {
      if (route.method().equals(method)) {
        return route;
      } else if (others != null) {
        others.add(route.method());
      } else if (route.method().equals("GET") && method.equals("HEAD")) {
        fallback = route;
      } else if (fallback == null && route.method().equals(Route.ANY)) {
        fallback = route;
      }
    }
    return fallback;
  }
}
