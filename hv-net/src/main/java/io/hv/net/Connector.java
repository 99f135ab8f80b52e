package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Socket;
import io.hv.timer.Timer;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to connect: it looks the name up off the loop, tries each address in turn, and shakes
 * hands if there is TLS. It belongs to the loop, and ends with one of its two callbacks unless it
 * is cancelled.
 */
final class Connector {
  private final EventLoop loop;
  private final SocketAddress target;
  private final Settings settings;
  private final long timeoutNanos;
  private final Consumer<Socket> onConnected;
  private final Consumer<IOException> onFailed;
  private final ArrayDeque<SocketAddress> untried = new ArrayDeque<>();
  private final long startNanos;
  private @Nullable Socket socket;
  private @Nullable Timer timer;
  private @Nullable Handshake handshake;
  private boolean over;

  Connector(
      EventLoop loop,
      SocketAddress target,
      Settings settings,
      long timeoutNanos,
      Consumer<Socket> onConnected,
      Consumer<IOException> onFailed) {
    this.loop = loop;
    this.target = target;
    this.settings = settings;
    this.timeoutNanos = timeoutNanos == 0 ? Long.MAX_VALUE : timeoutNanos;
    this.onConnected = onConnected;
    this.onFailed = onFailed;
    startNanos = loop.nanoTime();
  }

  void start() {
    if (!Addresses.isName(target)) {
      tryAll(List.of(target));
      return;
    }
    allow(1, "the name look-up");
    loop.offload(() -> Addresses.resolve(loop, target))
        .whenComplete(
            (found, failure) -> {
              if (failure != null) {
                tryNext(failure);
              } else if (!over) {
                tryAll(found);
              }
            });
  }

  private void tryAll(List<SocketAddress> addresses) {
    untried.addAll(addresses);
    tryNext(new UnknownHostException("the host has no address"));
  }

  private void tryNext(Throwable lastFailure) {
    if (over) {
      return;
    }
    dropAttempt();
    SocketAddress address = untried.poll();
    if (address == null) {
      over = true;
      onFailed.accept(describe(lastFailure));
      return;
    }
    try {
      Socket connecting = loop.core().driver().connect(address, settings.optionsFor(address));
      socket = connecting;
      connecting.watch((_, _) -> finish(connecting));
      connecting.interest(false, true);
      // An address that never answers must leave time for the others.
      allow(untried.size() + 1, "connecting");
    } catch (IOException | RuntimeException e) {
      tryNext(e);
    }
  }

  private void allow(int shares, String stage) {
    Duration share = Duration.ofNanos((timeoutNanos - (loop.nanoTime() - startNanos)) / shares);
    String message = stage + " timed out after " + Text.of(Duration.ofNanos(timeoutNanos));
    timer = loop.runAfter(share, () -> tryNext(new SocketTimeoutException(message)));
  }

  private void finish(Socket connected) {
    try {
      connected.finishConnect();
      if (connected.localAddress() instanceof InetSocketAddress local
          && local.equals(connected.remoteAddress())) {
        // With nobody listening, the system can pick the very port that we are calling.
        throw new ConnectException("connection refused: the socket reached itself");
      }
    } catch (IOException e) {
      tryNext(e);
      return;
    }
    socket = null;
    cancel();
    // Whoever watches it next starts with no interest.
    connected.interest(false, false);
    Tls tls = settings.tls();
    if (tls == null) {
      onConnected.accept(connected);
    } else {
      Wire wire = new Wire(LoopSockets.of(loop), connected);
      handshake = new Handshake(this, wire, tls, target, onConnected, this::refused);
      handshake.start();
    }
  }

  private void refused(IOException cause) {
    if (handshake != null) {
      onFailed.accept(describe(cause));
    }
  }

  void cancel() {
    over = true;
    dropAttempt();
    Handshake abandoned = handshake;
    handshake = null;
    if (abandoned != null) {
      abandoned.cut("the attempt was given up");
    }
  }

  private void dropAttempt() {
    if (timer != null) {
      timer.cancel();
    }
    if (socket != null) {
      socket.reset();
      socket = null;
    }
  }

  private IOException describe(Throwable cause) {
    String message = "cannot connect to " + Text.of(target) + ": " + Text.of(cause);
    IOException described =
        switch (cause) {
          case UnknownHostException _ -> new UnknownHostException(message);
          case SocketTimeoutException _ -> new SocketTimeoutException(message);
          case SSLHandshakeException _ -> new SSLHandshakeException(message);
          default -> new ConnectException(message);
        };
    described.initCause(cause);
    return described;
  }
}
