package io.hv.bench.http;

import org.jspecify.annotations.Nullable;

/** The application that hv and Vert.x Web both serve, and the calls to it. */
final class App {
  static final int ROUTES = 200;
  static final int CHUNKS = 8;
  static final String CHUNK = "0123456789abcdef".repeat(8);
  static final String BINARY = "application/octet-stream";
  private static final String KIBIBYTE = CHUNK.repeat(CHUNKS);

  // The route in the middle, which is the mean for a router that tries them in turn.
  static final Call ROUTE =
      Call.get(prefix(ROUTES / 2) + "/42/parts/7?fields=name&page=2", "", "100 42 7 name");
  static final Call POST =
      new Call(
          Call.head("POST", "/echo", "Content-Type: " + BINARY + "\nContent-Length: 1024\n")
              + KIBIBYTE,
          () -> KIBIBYTE,
          false);
  static final Call STREAM = new Call(Call.head("GET", "/stream", ""), () -> KIBIBYTE, true);

  private App() {}

  static String prefix(int route) {
    return "/api/things" + route;
  }

  static String answer(int route, @Nullable String id, @Nullable String part, String fields) {
    return route + " " + id + " " + part + " " + fields;
  }
}
