package io.hv.http;

import io.hv.http.server.ExchangeView;
import io.hv.loop.EventLoop;
import java.net.SocketAddress;
import java.util.concurrent.CompletableFuture;

/** What a server knows of a request beyond the message. Every method works from any thread. */
public sealed interface Exchange permits ExchangeView {
  /** Returns the loop that owns the request. */
  EventLoop loop();

  /** Returns the address of the client, or of the proxy in front of it. */
  SocketAddress remoteAddress();

  /** Returns the address that the client connected to. */
  SocketAddress localAddress();

  /** Returns whether the request came over TLS. */
  boolean isSecure();

  /** Returns the protocol that the client spoke, such as {@code HTTP/1.1}. */
  String protocol();

  /**
   * Completes when the client closes its side or the connection ends, and is cancelled if the
   * exchange finishes first. A client that has left looks like one that has only stopped sending,
   * so a reply that is given is still sent. Behind input that is waiting to be read, such as a
   * pipelined request, a close cannot be seen.
   */
  CompletableFuture<Void> peerClosed();

  /**
   * Completes when the server begins to shut down, which is the time to answer a long poll, and is
   * cancelled if the exchange finishes first.
   */
  CompletableFuture<Void> serverStopping();
}
