package io.hv.net;

import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Socket;
import io.hv.timer.Timer;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateExpiredException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a connected socket into a {@link SecureSocket}, or closes it. It belongs to the loop, which
 * only moves the bytes, and ends with one of its two callbacks.
 *
 * <pre>
 *   TALKING --input--> THINKING --finished, or failed on a client--> OVER
 *      ^                 |   |                                        ^
 *      +--needs more-----+   +--failed on a server--> REFUSING -------+
 * </pre>
 */
final class Handshake
    implements Channel.Callback, LoopSockets.Member, MemoryBudget.Holder, LoopTls.Job {
  private enum State {
    TALKING,
    /** The engine is with another thread, or in line for one. */
    THINKING,
    /** Input is discarded, since closing on unread bytes would reset and so lose the alert. */
    REFUSING,
    OVER
  }

  private static final Duration LINGER = Duration.ofSeconds(1);

  /** About what the JDK's engine keeps between two flights, besides the peer's own bytes. */
  private static final int ENGINE_BYTES = 16 * 1024;

  /** Absent for a client's. */
  MemoryBudget.@Nullable Account account;

  private final Object owner;
  private final Wire wire;
  private final LoopTls shared;
  private final Tls tls;
  private final SocketAddress peer;
  private final Consumer<Socket> onSecured;
  private final Consumer<IOException> onFailed;
  private State state = State.TALKING;
  private ByteBuffer input = ByteBuffer.allocate(0);
  private @Nullable SSLEngine engine;
  private @Nullable Timer timer;
  private @Nullable Throwable refusal;

  /** The engine may keep all that it has taken, as an unfinished message or in its transcript. */
  private long takenBytes;

  /** For a client, {@code peer} is the server as the user named it. */
  Handshake(
      Object owner,
      Wire wire,
      Tls tls,
      SocketAddress peer,
      Consumer<Socket> onSecured,
      Consumer<IOException> onFailed) {
    this.owner = owner;
    this.wire = wire;
    this.tls = tls;
    this.peer = peer;
    this.onSecured = onSecured;
    this.onFailed = onFailed;
    shared = LoopTls.of(wire.home.loop);
  }

  void start() {
    wire.home.members.add(this);
    try {
      Duration limit = tls.timeout();
      if (limit.isPositive()) {
        failAfter(limit, this::timeOut);
      }
      wire.socket.watch(this);
      if (tls.isClient()) {
        think();
      } else {
        wire.socket.interest(true, false);
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private void timeOut() {
    fail(new SocketTimeoutException("the TLS handshake timed out after " + Text.of(tls.timeout())));
  }

  private void failAfter(Duration delay, Runnable failure) {
    cancelTimer();
    timer = wire.home.loop.runAfter(delay, failure);
  }

  @Override
  public void onReady(boolean readable, boolean writable) {
    try {
      if (writable) {
        wire.socket.interest(wire.flush(), wire.unsentBytes() > 0);
      } else {
        receive();
      }
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
    charge();
  }

  private void charge() {
    if (account != null) {
      long held = input.capacity() + takenBytes + wire.heldBytes();
      account.update(state == State.OVER ? 0 : held + (engine == null ? 0 : ENGINE_BYTES));
    }
  }

  @Override
  public void shed(IOException why) {
    fail(why);
  }

  private void receive() throws IOException {
    ByteBuffer records = shared.incoming.clear().limit(LoopTls.RECORD_ROOM).put(input.duplicate());
    int count = wire.read(records);
    if (count < 0) {
      throw new EOFException("the peer closed the connection");
    }
    if (count > 0 && state == State.TALKING) {
      input = ByteBuffer.allocate(records.position()).put(records.flip()).flip();
      think();
    }
  }

  private void think() {
    state = State.THINKING;
    wire.socket.interest(false, false);
    // Under overload, finishing those that have begun keeps all of them from timing out together.
    shared.submit(this, engine != null);
  }

  @Override
  public CompletableFuture<?> launch() {
    SSLEngine begun = engine;
    ByteBuffer records = input;
    Chunk scratch = wire.home.pool.take(LoopTls.RECORD_ROOM);
    return wire.home
        .loop
        .offload(
            () ->
                Flight.answer(
                    begun == null ? tls.begin(peer) : begun,
                    records,
                    ByteBuffer.wrap(scratch.bytes)))
        .whenComplete(
            (flight, error) -> {
              if (error != null) {
                fail(error);
                return;
              }
              wire.home.pool.give(scratch);
              if (state == State.THINKING) {
                reply(flight);
                charge();
              }
            });
  }

  private void reply(Flight flight) {
    engine = flight.engine();
    refusal = flight.failure();
    takenBytes += input.position();
    input = ByteBuffer.allocate(input.remaining()).put(input).flip();
    try {
      wire.send(flight.records());
      if (refusal != null) {
        refuse(refusal);
      } else if (!flight.finished()) {
        state = State.TALKING;
        wire.socket.interest(wire.unsentBytes() == 0, wire.unsentBytes() > 0);
      }
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
    if (flight.finished() && end()) {
      wire.keep(input);
      onSecured.accept(new SecureSocket(wire, flight.engine(), tls.requiresCloseNotify()));
    }
  }

  private void refuse(Throwable cause) throws IOException {
    if (tls.isClient()) {
      fail(cause);
      return;
    }
    state = State.REFUSING;
    wire.socket.shutdownOutput();
    wire.socket.interest(true, false);
    failAfter(LINGER, () -> fail(cause));
  }

  @Override
  public void onLoopEnd() {
    cut("loop " + wire.home.loop.name() + " closed");
  }

  boolean belongsTo(Object candidate) {
    return owner.equals(candidate);
  }

  void cut(String why) {
    fail(new SocketException(why));
  }

  private void fail(Throwable cause) {
    if (end()) {
      wire.discard();
      wire.socket.close();
      onFailed.accept(describe(refusal == null ? cause : refusal));
    }
  }

  /** Returns false if it was over already. */
  private boolean end() {
    if (state == State.OVER) {
      return false;
    }
    state = State.OVER;
    charge();
    cancelTimer();
    shared.withdraw(this);
    wire.home.members.remove(this);
    return true;
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel();
    }
  }

  private IOException describe(Throwable cause) {
    if (cause instanceof SocketTimeoutException timeout) {
      return timeout;
    }
    // A peer's names end up in these messages, and they in logs.
    String reason = Text.of(cause).replaceAll("\\p{Cc}", "?");
    for (Throwable inner = cause; inner != null; inner = inner.getCause()) {
      if (inner instanceof CertPathBuilderException) {
        String advice = tls.isClient() ? "; name its root with Tls.trusting" : "";
        reason = "no trusted root signed the peer's certificate" + advice;
      } else if (inner instanceof CertificateExpiredException) {
        reason = "the peer's certificate has expired (" + inner.getMessage() + ")";
      }
    }
    return new SSLHandshakeException("the TLS handshake failed: " + reason, cause);
  }
}
