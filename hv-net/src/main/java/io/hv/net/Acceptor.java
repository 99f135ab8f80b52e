package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes connections from a listener and deals them round the loops. It runs on the first. */
final class Acceptor implements Channel.Callback {
  private static final int BATCH = 64;
  private static final int MOST_BEFORE_LOGGING = 16;
  private static final Duration RETRY = Duration.ofMillis(50);

  private final Listener listener;
  private final List<EventLoop> loops;
  private final BooleanSupplier hasRoom;
  private final BiConsumer<EventLoop, Socket> onAccepted;
  private final Throttle warnings;
  private volatile @Nullable Logger log;
  private int acceptedEarly;
  private int next;
  private boolean closed;

  Acceptor(
      Listener listener,
      List<EventLoop> loops,
      BooleanSupplier hasRoom,
      BiConsumer<EventLoop, Socket> onAccepted) {
    this.listener = listener;
    this.loops = loops;
    this.hasRoom = hasRoom;
    this.onAccepted = onAccepted;
    warnings = new Throttle(loops.getFirst(), Duration.ofMinutes(1));
  }

  void start() {
    listener.watch(this);
    resume();
  }

  /**
   * Starts the logging back end, on any thread. That takes longer than all else in a start-up, and
   * can fail for good once descriptors have run out, so a few clients are taken meanwhile and the
   * rest wait.
   */
  void prepareToLog() {
    log = LoggerFactory.getLogger(TcpServer.class);
  }

  private void resume() {
    if (!closed) {
      listener.interest(true, false);
    }
  }

  @Override
  public void onReady(boolean readable, boolean writable) {
    if (!hasRoom.getAsBoolean()) {
      rest("it has reached maxConnections");
    }
    try {
      for (int i = 0; i < BATCH && !closed && hasRoom.getAsBoolean(); i++) {
        if (log == null && ++acceptedEarly > MOST_BEFORE_LOGGING) {
          rest("logging has not started");
          return;
        }
        EventLoop target = loops.get(next);
        Socket socket = listener.accept(target.core().driver());
        if (socket == null) {
          return;
        }
        next = (next + 1) % loops.size();
        onAccepted.accept(target, socket);
      }
    } catch (IOException e) {
      rest(Text.of(e));
    }
  }

  /** The listener stays readable while clients wait, so looking away is what prevents a spin. */
  private void rest(String why) {
    listener.interest(false, false);
    loops.getFirst().runAfter(RETRY, this::resume);
    if (log != null && warnings.allows()) {
      log.warn("{} is keeping new clients waiting: {}", Text.of(listener.localAddress()), why);
    }
  }

  void close() {
    closed = true;
    listener.close();
  }
}
