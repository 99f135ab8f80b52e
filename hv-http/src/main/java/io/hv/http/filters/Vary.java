package io.hv.http.filters;

import io.hv.http.Response;

/** Tells caches which of a request's headers a response depends on. */
public final class Vary {
  private Vary() {}

  public static Response on(Response response, String name) {
    return response.headers().hasToken("Vary", name) ? response : response.plusHeader("Vary", name);
  }
}
