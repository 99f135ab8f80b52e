package io.hv.net;

import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A socket that speaks TLS over another, after the {@link Handshake}. It belongs to the loop.
 *
 * <p>It asks three things of its caller: to read into the I/O buffer, whose limit bounds the
 * ciphertext that is read and not the plaintext, to offer again the bytes that a write did not
 * take, and to set its interest after each callback.
 *
 * <p>A write reports bytes as taken only as their ciphertext reaches the system. The rest stay in
 * the caller's queue, so its limits, its write timeout and its close cover them as they are.
 */
final class SecureSocket implements Socket, Channel.Callback {
  /** Where the outcome of the next read will come from. */
  private enum Input {
    SOCKET,
    /** Records or a failure that are here already, so the socket will not announce them. */
    KEPT,
    /**
     * A TLS 1.2 alert. Reading a close_notify ends the engine's output as well, so it waits for the
     * answer to what came before it.
     */
    ALERT,
    ENDED
  }

  private static final byte ALERT_RECORD = 21;

  /** Key updates and tickets cost far more than their size, so one read takes only so many. */
  private static final int MAX_EMPTY_RECORDS = 16;

  /** Above what one write can leave, so only answers that the peer never reads reach it. */
  private static final int MAX_UNSENT_BYTES = 2 * Driver.IO_BUFFER_BYTES;

  private static final ByteBuffer[] NOTHING = {};

  final SSLEngine engine;
  private final Wire wire;
  private final LoopTls shared;
  private final boolean requireCloseNotify;
  private Callback callback = (_, _) -> {};
  private Input input = Input.KEPT;
  private @Nullable IOException failure;

  /** Plaintext that is encrypted and not yet reported as taken. */
  private int owed;

  /** What the engine has taken since it last gave plaintext: it keeps an unfinished message. */
  private int swallowed;

  private boolean wantsRead;
  private boolean wantsWrite;
  private boolean announcing;

  SecureSocket(Wire wire, SSLEngine engine, boolean requireCloseNotify) {
    this.wire = wire;
    this.engine = engine;
    this.requireCloseNotify = requireCloseNotify;
    shared = LoopTls.of(wire.home.loop);
  }

  @Override
  public void watch(Callback callback) {
    this.callback = callback;
    wire.socket.watch(this);
  }

  int heldBytes() {
    return wire.heldBytes() + swallowed;
  }

  /** Returns how many bytes the next write has to be offered again, at least. */
  int owedBytes() {
    return owed;
  }

  /** Returns whether the next read has to wait until the output is written. */
  boolean holdsAlert() {
    return input == Input.ALERT;
  }

  @Override
  public void interest(boolean read, boolean write) {
    wantsRead = read;
    wantsWrite = write;
    wire.socket.interest(
        read && input == Input.SOCKET, write || (owed == 0 && wire.unsentBytes() > 0));
    if (hasNews() && !announcing) {
      announcing = wire.home.core.offer(this::announce);
    }
  }

  private boolean hasNews() {
    return wantsRead && input != Input.SOCKET && !(input == Input.ALERT && wantsWrite);
  }

  private void announce() {
    announcing = false;
    if (hasNews()) {
      callback.onReady(true, false);
    }
  }

  @Override
  public void onReady(boolean readable, boolean writable) {
    if (writable && owed == 0) {
      try {
        wire.flush();
      } catch (IOException e) {
        fail(e);
      }
    }
    callback.onReady(readable, writable && wantsWrite);
  }

  private void fail(IOException cause) {
    failure = cause;
    input = Input.KEPT;
    wire.discard();
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    if (failure != null) {
      throw failure;
    }
    if (input == Input.ENDED) {
      return -1;
    }
    ByteBuffer records = shared.incoming.clear();
    wire.recall(records);
    records.limit(Math.min(records.capacity(), records.position() + into.remaining()));
    if (input == Input.SOCKET && wire.read(records) < 0) {
      return endWithoutNotice(records.position());
    }
    try {
      decrypt(records.flip(), into.clear());
      wire.keep(records);
    } catch (SSLException e) {
      // The records before the bad one are sound, so they are delivered first.
      fail(e);
    }
    return into.position();
  }

  private int endWithoutNotice(int partialBytes) throws EOFException {
    if (partialBytes > 0) {
      throw new EOFException("input ended " + partialBytes + " bytes into a TLS record");
    }
    if (requireCloseNotify) {
      throw new EOFException("input ended without TLS's close_notify, so it may be cut short");
    }
    input = Input.ENDED;
    return -1;
  }

  private void decrypt(ByteBuffer records, ByteBuffer into) throws SSLException {
    boolean alertIsDue = input == Input.ALERT;
    input = Input.SOCKET;
    int empty = 0;
    while (records.hasRemaining() && input == Input.SOCKET) {
      if (records.get(records.position()) == ALERT_RECORD && !alertIsDue) {
        input = Input.ALERT;
        return;
      }
      SSLEngineResult result = engine.unwrap(records, into);
      answer(result.getHandshakeStatus());
      swallowed =
          result.bytesProduced() > 0
              ? 0
              : Math.min(swallowed + result.bytesConsumed(), LoopTls.RECORD_ROOM);
      if (result.getStatus() == Status.CLOSED) {
        input = Input.ENDED;
        records.limit(0);
      } else if (result.bytesConsumed() == 0) {
        return;
      } else if (result.bytesProduced() == 0 && ++empty == MAX_EMPTY_RECORDS) {
        input = Input.KEPT;
      }
    }
  }

  private void answer(HandshakeStatus status) throws SSLException {
    if (status == HandshakeStatus.NEED_TASK) {
      throw new SSLException("the peer began a TLS renegotiation, which is refused");
    }
    if (status == HandshakeStatus.NEED_WRAP) {
      queueOwnRecords();
      if (wire.unsentBytes() > MAX_UNSENT_BYTES) {
        throw new SSLException("the peer keeps asking for TLS key updates and reads none");
      }
    }
  }

  /** They are not written here, because the I/O buffer may hold plaintext. */
  private void queueOwnRecords() throws SSLException {
    ByteBuffer records = shared.outgoing;
    while (engine.wrap(NOTHING, records.clear()).bytesProduced() > 0) {
      wire.queue(records.flip());
    }
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    int start = from.position();
    int limit = from.limit();
    if (owed > 0) {
      wire.flush();
    } else {
      ByteBuffer records = encrypt(from);
      owed = from.position() - start;
      wire.send(records);
    }
    int count = repay();
    from.limit(limit).position(start + count);
    return count;
  }

  private ByteBuffer encrypt(ByteBuffer from) throws IOException {
    if (failure != null) {
      throw failure;
    }
    ByteBuffer records = shared.outgoing.clear();
    Status status = Status.OK;
    while (from.hasRemaining() && status == Status.OK) {
      SSLEngineResult result = engine.wrap(from, records);
      status = result.getStatus();
      if (status == Status.CLOSED) {
        throw new SSLException("the peer has closed, and TLS 1.2 has no half-close");
      }
      if (result.bytesProduced() == 0) {
        break;
      }
    }
    return records.flip();
  }

  /** Returns how much plaintext can now be reported. The last byte waits for the last record. */
  private int repay() throws IOException {
    if (failure != null) {
      throw failure;
    }
    int count = Math.max(0, owed - wire.unsentBytes());
    owed -= count;
    return count;
  }

  @Override
  public long sendFile(FileHandle file, long position, long count) throws IOException {
    if (owed > 0) {
      wire.flush();
      return repay();
    }
    ByteBuffer io = wire.home.io.clear().limit((int) Math.min(count, Driver.IO_BUFFER_BYTES));
    return file.read(io, position) < 0 ? -1 : write(io.flip());
  }

  /** Sends close_notify, and returns false if it must be called again once there is room. */
  boolean sendCloseNotify() throws IOException {
    engine.closeOutbound();
    queueOwnRecords();
    try {
      return wire.flush();
    } catch (IOException e) {
      if (input != Input.ENDED) {
        throw e;
      }
      // A peer that has said its last need not wait for ours.
      wire.discard();
      return true;
    }
  }

  @Override
  public void shutdownOutput() throws IOException {
    wire.socket.shutdownOutput();
  }

  @Override
  public void finishConnect() {}

  @Override
  public void close() {
    wantsRead = false;
    wire.discard();
    wire.socket.close();
  }

  @Override
  public void reset() {
    wire.socket.reset();
    close();
  }

  @Override
  public SocketAddress localAddress() {
    return wire.socket.localAddress();
  }

  @Override
  public SocketAddress remoteAddress() {
    return wire.socket.remoteAddress();
  }
}
