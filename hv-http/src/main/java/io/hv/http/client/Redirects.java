package io.hv.http.client;

import io.hv.http.Body;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.codec.Target;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides what request a redirect asks for, by RFC 9110, 15.4. */
final class Redirects {
  /** Any header may hold a secret, so only those known to hold none go to another origin. */
  private static final Pattern HARMLESS =
      Pattern.compile("(?i)Accept(-.*)?|Content-.*|If-.*|Range|Cache-Control|User-Agent");

  private static final Pattern ABOUT_THE_BODY = Pattern.compile("(?i)Content-.*|Digest|Expect");
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:");

  private Redirects() {}

  /**
   * Returns the next request, or null if the response is the answer: it is no redirect, or it leads
   * from https to http, or it needs a body again that could be read only once.
   *
   * @throws IllegalArgumentException if the location is not an http or https URL
   */
  static @Nullable Request next(Origin origin, Request request, Response response) {
    int status = response.status();
    boolean redirects = (status >= 301 && status <= 303) || status == 307 || status == 308;
    String location = redirects ? response.header("Location").orElse(null) : null;
    if (location == null) {
      return null;
    }
    Request next = request.withTarget(resolve(origin, request, location));
    Origin destination = Origin.of(next.target());
    String method = request.method();
    if (status == 303 ? !method.equals("HEAD") : status < 303 && method.equals("POST")) {
      next = next.withMethod("GET").withBody(Body.empty());
      next = next.withHeaders(next.headers().without(ABOUT_THE_BODY.asMatchPredicate()));
    }
    if (!destination.equals(origin)) {
      next = next.withHeaders(next.headers().without(HARMLESS.asMatchPredicate().negate()));
    }
    return next.body().isInMemory() && (destination.secure() || !origin.secure()) ? next : null;
  }

  /** RFC 3986, 5.2. {@link java.net.URI} would refuse much that servers send, such as a bar. */
  private static String resolve(Origin origin, Request base, String location) {
    String reference = location.split("#", 2)[0];
    if (SCHEME.matcher(reference).lookingAt()) {
      return reference;
    }
    if (reference.startsWith("//")) {
      return origin.scheme() + ":" + reference;
    }
    if (reference.isEmpty()) {
      return base.target();
    }
    String path = reference.substring(0, Target.pathEnd(reference));
    String query = reference.substring(path.length());
    String basePath = base.rawPath();
    if (!path.startsWith("/")) {
      path =
          path.isEmpty() ? basePath : basePath.substring(0, basePath.lastIndexOf('/') + 1) + path;
    }
    return origin + withoutDots(path) + query;
  }

  private static String withoutDots(String path) {
    Deque<String> kept = new ArrayDeque<>();
    for (String segment : path.substring(1).split("/", -1)) {
      if (segment.equals("..")) {
        kept.pollLast();
      } else if (!segment.equals(".")) {
        kept.addLast(segment);
      }
    }
    if (path.endsWith("/.") || path.endsWith("/..")) {
      kept.addLast("");
    }
    return "/" + String.join("/", kept);
  }
}
