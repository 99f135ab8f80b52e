package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import io.hv.time.TimeStamp;
import io.hv.timer.Schedule;
import io.hv.timer.Timer;
import io.hv.timer.TimerScope;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Connection} that any thread may call. It admits or refuses output on the
 * spot, so that limits hold whoever sends, and carries everything else over to the loop.
 */
abstract sealed class ConnectionFront implements TcpConnection permits Connection {
  /** Larger frames are not put together in the outbox, which rounds their room up. */
  private static final int SMALL_FRAME_BYTES = 64 * 1024;

  /** What a send that waits in the task queue costs besides its bytes. */
  private static final int HOP_WEIGHT = 96;

  final LoopSockets home;
  final Socket socket;
  final Settings settings;
  final Outbox outbox;

  private volatile boolean open = true;
  private volatile boolean acceptsOutput = true;
  private volatile boolean aboveMark;

  /** Set before the loop hears of an abort, so that it does not end the output cleanly first. */
  private volatile boolean aborted;

  /** Made on first use, under this object's lock. */
  private @Nullable TimerScope timers;

  private boolean released;
  private @Nullable Set<ConnectionGroup> groups;

  ConnectionFront(LoopSockets home, Socket socket, Settings settings) {
    this.home = home;
    this.socket = socket;
    this.settings = settings;
    outbox = new Outbox(home, socket);
  }

  // These five belong to the loop.

  abstract void unsettle();

  abstract void pause(boolean pause);

  abstract void close(@Nullable Throwable why);

  abstract void fail(@Nullable Throwable why);

  abstract boolean isClosed();

  @Override
  public boolean send(byte[] bytes, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, bytes.length);
    if (!admit()) {
      return false;
    }
    if (!home.loop.isInLoopThread()) {
      return carryOver(Chunk.of(Arrays.copyOfRange(bytes, offset, offset + count)));
    }
    try {
      outbox.add(bytes, offset, count);
    } catch (IOException e) {
      fail(e);
      return false;
    }
    return added();
  }

  /** Sends a chunk without copying it. */
  boolean send(Chunk chunk) {
    return admit() && (home.loop.isInLoopThread() ? enqueue(chunk) : carryOver(chunk));
  }

  private boolean admit() {
    if (acceptsOutput && outbox.weight() >= settings.outputLimit()) {
      abort(
          new SocketException(
              "the output limit of "
                  + settings.outputLimit()
                  + " bytes is already queued; wait for onWritable while isWritable() is false"));
    }
    return acceptsOutput;
  }

  private boolean carryOver(Chunk chunk) {
    // Count first, then look: the loop ends the output only after it has refused more and seen
    // nothing on the way, so a send that is accepted here is always delivered.
    long weight = (long) chunk.weight() + HOP_WEIGHT;
    outbox.expect(weight);
    boolean accepted = acceptsOutput;
    checkMark();
    Runnable arrive =
        () -> {
          if (accepted && !enqueue(chunk) && chunk instanceof FileChunk file) {
            file.finish(Connection.ended());
          }
          outbox.expect(-weight);
          unsettle();
        };
    return home.core.offer(arrive) && accepted;
  }

  private boolean enqueue(Chunk chunk) {
    if (isClosed()) {
      return false;
    }
    outbox.add(chunk);
    return added();
  }

  private boolean added() {
    checkMark();
    if (outbox.hasSpentRation()) {
      aboveMark = true;
    }
    unsettle();
    return true;
  }

  private void checkMark() {
    if (outbox.weight() > settings.highWaterMark()) {
      aboveMark = true;
    }
  }

  /** Returns whether an {@code onWritable} is still to come. */
  boolean owesWritability() {
    return aboveMark && acceptsOutput;
  }

  /** Returns whether it is time for that {@code onWritable}. On the loop. */
  boolean regainWritability() {
    if (!owesWritability() || outbox.weight() > settings.highWaterMark() / 2) {
      return false;
    }
    aboveMark = false;
    return true;
  }

  @Override
  public boolean sendFrame(Buffer payload) {
    Framing framing = settings.framing();
    if (framing == null) {
      throw new IllegalStateException("sendFrame needs a framing: set one on the builder");
    }
    if (home.loop.isInLoopThread() && payload.readableBytes() <= SMALL_FRAME_BYTES && admit()) {
      outbox.addFrame(framing, payload);
      return added();
    }
    Buffer frame = Buffer.create();
    framing.wrap(payload, frame);
    return send(frame);
  }

  @Override
  public CompletableFuture<Void> sendFile(Path file) {
    try {
      OpenFile opened = OpenFile.open(home.loop, file);
      return sendFile(opened, 0, opened.size());
    } catch (IOException e) {
      CompletableFuture<Void> failed = home.loop.newFuture();
      failed.completeExceptionally(e);
      return failed;
    }
  }

  @Override
  public CompletableFuture<Void> sendFile(OpenFile file, long position, long count) {
    return sendFile(file.handle, position, count);
  }

  @Override
  public CompletableFuture<Void> sendFile(FileChannel file, long position, long count) {
    return sendFile(new ChannelFile(file, position + count, Instant.EPOCH), position, count);
  }

  private CompletableFuture<Void> sendFile(FileHandle file, long position, long count) {
    if (position < 0 || count < 0) {
      file.close();
      throw new IllegalArgumentException("cannot send " + count + " bytes from byte " + position);
    }
    CompletableFuture<Void> sent = home.loop.newFuture();
    FileChunk chunk = new FileChunk(file, position, count, sent);
    if (!send(chunk)) {
      chunk.finish(Connection.ended());
    }
    return sent;
  }

  @Override
  public boolean isWritable() {
    return !aboveMark && acceptsOutput;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  boolean acceptsOutput() {
    return acceptsOutput;
  }

  void stopAccepting() {
    acceptsOutput = false;
    open = false;
  }

  @Override
  public void pauseReading() {
    home.core.tryInLoop(() -> pause(true));
  }

  @Override
  public void resumeReading() {
    home.core.tryInLoop(() -> pause(false));
  }

  @Override
  public void shutdownOutput() {
    acceptsOutput = false;
    home.core.tryInLoop(this::unsettle);
  }

  @Override
  public void close() {
    stopAccepting();
    home.core.tryInLoop(() -> close(null));
  }

  @Override
  public void abort() {
    abort(null);
  }

  private void abort(@Nullable Throwable why) {
    aborted = true;
    stopAccepting();
    home.core.tryInLoop(() -> fail(why));
  }

  /** Says what must come before the end of the output, and returns false if that has to wait. */
  boolean takeLeave() throws IOException {
    return !(socket instanceof SecureSocket secure) || secure.sendCloseNotify();
  }

  boolean isOutputComplete() {
    return !acceptsOutput && !aborted && outbox.weight() == 0;
  }

  @Override
  public EventLoop loop() {
    return home.loop;
  }

  @Override
  public SocketAddress remoteAddress() {
    return socket.remoteAddress();
  }

  @Override
  public SocketAddress localAddress() {
    return socket.localAddress();
  }

  @Override
  public boolean isSecure() {
    return socket instanceof SecureSocket;
  }

  @Override
  public Optional<SSLSession> tlsSession() {
    return engine().map(SSLEngine::getSession);
  }

  @Override
  public Optional<String> applicationProtocol() {
    return engine().map(SSLEngine::getApplicationProtocol).filter(name -> !name.isEmpty());
  }

  private Optional<SSLEngine> engine() {
    return socket instanceof SecureSocket secure ? Optional.of(secure.engine) : Optional.empty();
  }

  @Override
  public Timer runAt(TimeStamp when, Runnable task) {
    return timers().runAt(when, task);
  }

  @Override
  public Timer runAfter(Duration delay, Runnable task) {
    return timers().runAfter(delay, task);
  }

  @Override
  public Timer runEvery(Duration period, Runnable task) {
    return timers().runEvery(period, task);
  }

  @Override
  public Timer schedule(Schedule schedule, Consumer<Timer> task) {
    return timers().schedule(schedule, task);
  }

  private synchronized TimerScope timers() {
    if (timers == null) {
      timers = new TimerScope(home.loop);
      if (released) {
        timers.close();
      }
    }
    return timers;
  }

  /** Notes that it has joined or left a group, which it must leave as it closes. On the loop. */
  void noteMembership(ConnectionGroup group, boolean member) {
    if (groups == null) {
      groups = new LinkedHashSet<>(2);
    }
    if (member) {
      groups.add(group);
    } else {
      groups.remove(group);
    }
  }

  /** Ends its timers and leaves its groups. On the loop. */
  synchronized void releaseDependents() {
    released = true;
    if (timers != null) {
      timers.close();
    }
    if (groups != null) {
      List.copyOf(groups).forEach(group -> group.remove(this));
    }
  }
}
