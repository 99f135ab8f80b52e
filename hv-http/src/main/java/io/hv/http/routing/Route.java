package io.hv.http.routing;

import io.hv.http.Handler;
import java.util.Map;

/** A handler for one method, or for {@link #ANY}, on the paths that a pattern matches. */
public record Route(String method, PathPattern pattern, Handler handler) {
  public static final String ANY = "*";

  /** Enters this among {@code taken}, or throws if one there matches the same requests. */
  public void claim(Map<String, Route> taken) {
    Route earlier = taken.putIfAbsent(String.join(" ", method, pattern.shape()), this);
    if (earlier != null) {
      throw new IllegalArgumentException(
          "the route " + this + " matches the same requests as " + earlier + ": remove one");
    }
  }

  @Override
  public String toString() {
    return method + " " + pattern;
  }
}
