package io.hv.http.storm;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One HTTP request, and what has to come of it. The server finds it by the number in its path. */
final class Order {
  /** How the server deals with it. */
  enum Route {
    AT_ONCE,
    DEFERRED,
    BLOCKING,
    STREAMING,
    BLOCKING_STREAMS,
    /** Sends the request's body back as it arrives. */
    MIRROR,
    /** Answers without reading the request's body. */
    DEAF
  }

  private static final Set<Integer> REFUSALS = Set.of(400, 408, 413, 500, 502, 503, 504);

  final int number;
  final Route route;
  final String method;
  final Content upload;
  final Content download;
  private final Storm storm;
  private int handled;

  Order(Storm storm, int number) {
    this.storm = storm;
    this.number = number;
    route = storm.dice.pick(Route.class);
    method = storm.dice.pick(List.of("GET", "HEAD", "PUT", "POST", "POST"));
    upload = hasBody() ? storm.tuning.content() : new Content(0, 0);
    download = route == Route.MIRROR ? upload : storm.tuning.content();
  }

  boolean hasBody() {
    return method.startsWith("P");
  }

  String path() {
    return "/" + route + "/" + number;
  }

  /** Returns the body that a client has to get with a 200. */
  Content expected() {
    return method.equals("HEAD") ? new Content(0, 0) : download;
  }

  void noteHandled() {
    storm.ledger.note("%s is handled", this);
    storm.ledger.check(++handled == 1 || !method.equals("POST"), "%s was repeated", this);
  }

  /** Checks the head of the response, and returns whether {@link #expected} has to follow. */
  boolean checkHead(int status, Optional<String> orderHeader) {
    if (status == 200) {
      boolean own = orderHeader.equals(Optional.of(String.valueOf(number)));
      storm.ledger.check(own, "%s got the reply to %s", this, orderHeader);
    } else {
      storm.ledger.check(REFUSALS.contains(status), "%s got a %d", this, status);
      storm.excuse(this, status);
    }
    return status == 200;
  }

  @Override
  public String toString() {
    return method + " " + path();
  }
}
