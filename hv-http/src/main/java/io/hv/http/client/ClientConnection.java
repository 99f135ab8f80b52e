package io.hv.http.client;

import io.hv.http.codec.Encoder;
import io.hv.http.codec.HeadParser;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import java.io.EOFException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One pooled connection, on its loop. It carries one exchange at a time, and reads while it is idle
 * so as to see the server close it.
 *
 * <pre>
 *   opened --> BUSY <--> IDLE --> gone: closed, or given to another protocol
 * </pre>
 */
final class ClientConnection implements ConnectionHandler, Buffer.Parser, Encoder.Sink {
  final Pool pool;
  final HeadParser parser;
  long idleSinceNanos;
  private @Nullable Call opener;
  private @Nullable TcpConnection tcp;

  /** Present exactly when it is busy. */
  private @Nullable ClientExchange exchange;

  private boolean used;
  private boolean paused;
  private boolean gone;

  ClientConnection(Pool pool, Call opener) {
    this.pool = pool;
    this.opener = opener;
    parser = HeadParser.forResponses(pool.agent.policy.maxHeadBytes());
  }

  TcpConnection tcp() {
    return Objects.requireNonNull(tcp);
  }

  @Override
  public void onOpen(TcpConnection connection) {
    tcp = connection;
    Call call = Objects.requireNonNull(opener);
    opener = null;
    pool.onOpened(this, call);
  }

  void carry(Call call) {
    ClientExchange next = new ClientExchange(this, call, used);
    used = true;
    exchange = next;
    call.rideOn(next);
    next.start();
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    in.parse(this);
  }

  @Override
  public int parse(byte[] bytes, int from, int to) {
    if (exchange != null) {
      return exchange.read(bytes, from, to);
    }
    // Nobody asked for this, so it must never pass for the answer to the next request.
    close();
    return to;
  }

  @Override
  public void onWritable(TcpConnection connection) {
    if (exchange != null) {
      exchange.onWritable();
    }
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    if (exchange != null) {
      exchange.onEndOfInput();
    }
    close();
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    if (exchange != null) {
      exchange.onLost(cause == null ? new EOFException("the connection was closed") : cause);
    }
    leavePool();
  }

  void setReading(boolean reading) {
    if (paused == reading) {
      paused = !reading;
      if (reading) {
        tcp().resumeReading();
      } else {
        tcp().pauseReading();
      }
    }
  }

  /** Ends an exchange that has left nothing behind in either direction. */
  void release() {
    exchange = null;
    setReading(true);
    pool.release(this);
  }

  /** Ends HTTP, and returns the connection with its input unread and reading paused. */
  TcpConnection detach() {
    setReading(false);
    leavePool();
    return tcp();
  }

  void close() {
    tcp().close();
    leavePool();
  }

  /** Resets it, so that neither side goes on with a message that nobody wants. */
  void abort() {
    tcp().abort();
    leavePool();
  }

  /** Ends it, and fails what it carries. */
  void cut(Throwable cause) {
    if (exchange != null) {
      exchange.fail(cause);
    }
    abort();
  }

  private void leavePool() {
    exchange = null;
    if (!gone) {
      gone = true;
      pool.remove(this);
    }
  }

  Encoder encoder() {
    return pool.agent.encoder.to(this);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    tcp().send(bytes, offset, length);
  }
}
