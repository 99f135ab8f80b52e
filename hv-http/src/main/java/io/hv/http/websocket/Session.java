package io.hv.http.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.WebSocket;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import io.hv.net.TcpConnection;
import io.hv.timer.Schedule;
import io.hv.timer.Timer;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a program holds of a WebSocket, and all of its output. Safe on any thread.
 *
 * <p>It is open until it has a {@link Closure}, and the first one stands. No frame follows the
 * close frame, and none that was accepted is overtaken by it.
 */
public final class Session implements WebSocket {
  /** How long a client waits for the server to hang up, which is the server's job (7.1.1). */
  private static final Duration HANG_UP_WAIT = Duration.ofSeconds(5);

  final TcpConnection tcp;
  private final Terms terms;
  private volatile @Nullable Closure closure;
  private volatile boolean paused;

  /** Frames from other threads may be waiting in the loop's queue. Under this object's lock. */
  private boolean sentFromAfar;

  /** What a handshake has settled. */
  record Terms(boolean isClient, Settings options, @Nullable String subprotocol) {}

  Session(TcpConnection tcp, Terms terms) {
    this.tcp = tcp;
    this.terms = terms;
  }

  @Override
  public boolean send(String text) {
    return send(Frames.TEXT, text.getBytes(UTF_8));
  }

  @Override
  public boolean send(byte[] bytes) {
    return send(Frames.BINARY, bytes);
  }

  boolean send(int opcode, byte[] payload) {
    byte[] frame = encode(opcode, payload);
    if (loop().isInLoopThread()) {
      return closure == null && tcp.send(frame);
    }
    synchronized (this) {
      sentFromAfar = true;
      return closure == null && tcp.send(frame);
    }
  }

  private byte[] encode(int opcode, byte[] payload) {
    return Frames.encode(opcode, payload, terms.isClient ? loop().random() : null);
  }

  /** Returns the connection, for frames that were encoded for many sockets. */
  public TcpConnection sharedOutput() {
    if (terms.isClient) {
      throw new IllegalArgumentException(
          "a client masks each frame afresh, so "
              + this
              + " cannot be in a group: send to it alone");
    }
    return tcp;
  }

  @Override
  public void close(int code, String reason) {
    if (!Closure.maySend(code)) {
      throw new IllegalArgumentException(
          code + " is not a close code: use 1000 to 1003, 1007 to 1014, or 3000 to 4999");
    }
    close(new Closure(code, Objects.requireNonNull(reason, "reason")));
  }

  synchronized void close(Closure why) {
    if (closure == null) {
      closure = why;
      if (loop().isInLoopThread() && !sentFromAfar) {
        sendClose(why);
      } else {
        Loops.queue(loop(), () -> sendClose(why));
      }
    }
  }

  private void sendClose(Closure why) {
    tcp.send(encode(Frames.CLOSE, why.encode()));
    if (terms.isClient) {
      tcp.resumeReading();
      tcp.runAfter(HANG_UP_WAIT, tcp::close);
    } else {
      // This waits for the peer's answer too, and refuses what a group would send meanwhile.
      tcp.close();
    }
  }

  @Override
  public void abort() {
    lose("this end aborted the connection");
    tcp.abort();
  }

  /** Notes that no close frame will be sent, and returns the closure that stands. */
  synchronized Closure lose(String reason) {
    Closure why = Objects.requireNonNullElse(closure, new Closure(ABNORMAL, reason));
    closure = why;
    return why;
  }

  @Override
  public boolean isWritable() {
    return closure == null && tcp.isWritable();
  }

  @Override
  public boolean isOpen() {
    return closure == null && tcp.isOpen();
  }

  /** The connection is paused when input next comes: see {@link Receiver#parse}. */
  @Override
  public void pauseReading() {
    paused = true;
  }

  @Override
  public void resumeReading() {
    paused = false;
    tcp.resumeReading();
  }

  boolean isPaused() {
    return paused;
  }

  @Override
  public Optional<String> subprotocol() {
    return Optional.ofNullable(terms.subprotocol);
  }

  @Override
  public EventLoop loop() {
    return tcp.loop();
  }

  @Override
  public SocketAddress remoteAddress() {
    return tcp.remoteAddress();
  }

  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    return tcp.schedule(schedule, task);
  }

  @Override
  public String toString() {
    return "WebSocket[" + remoteAddress() + "]";
  }
}
