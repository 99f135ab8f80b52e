package io.hv.sim;

import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.NotYetConnectedException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One end of a stream, which behaves as Linux's TCP does where a program can tell. The methods
 * named {@code on...} are packets arriving.
 *
 * <pre>
 * CONNECTING --> CONNECTED --> RESET
 *      '-------> FAILED
 * </pre>
 */
final class SimSocket extends SimChannel implements Socket {
  private enum State {
    CONNECTING,
    CONNECTED,
    RESET,
    FAILED
  }

  private final SocketAddress local;
  private final SocketAddress remote;
  private final Link link;
  private final Inbox inbox;
  private final Queue<Runnable> inFlight = new ArrayDeque<>();
  private State state = State.CONNECTING;
  private @Nullable SimSocket peer;
  private @Nullable ConnectException failure;
  private Timeline.@Nullable Event connectTimeout;
  private Runnable releasePort = () -> {};
  private int sendRoom;
  private boolean outputEnded;
  private boolean resetOnClose;

  SimSocket(
      SimDriver driver, SocketAddress local, SocketAddress remote, Link link, Options options) {
    super(driver);
    this.local = local;
    this.remote = remote;
    this.link = link;
    inbox = new Inbox(options.receiveBuffer());
    sendRoom = options.sendBuffer();
  }

  /** Gives a TCP client's end what it has to give back. */
  void connecting(Timeline.Event timeout, Runnable releasePort) {
    connectTimeout = timeout;
    this.releasePort = releasePort;
  }

  boolean isConnecting() {
    return state == State.CONNECTING && !isClosed();
  }

  /** Joins this, a server's end, to a client's. */
  void answer(SimSocket client) {
    peer = client;
    client.peer = this;
    onConnected();
    send(SimSocket::onConnected);
  }

  @Override
  public void finishConnect() throws IOException {
    checkOpen();
    if (failure != null) {
      throw failure;
    }
    if (state == State.CONNECTING) {
      throw new NotYetConnectedException();
    }
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    finishConnect();
    if (inbox.isAtEnd()) {
      return -1;
    }
    if (state == State.RESET && inbox.available() == 0) {
      throw new SocketException("Connection reset");
    }
    int count = Math.min(inbox.available(), into.remaining());
    if (count > 1 && world.topology.splitReads && world.engine.random.nextBoolean()) {
      count = world.engine.random.nextInt(1, count);
    }
    inbox.moveTo(into, count);
    acknowledge();
    return count;
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    checkWritable();
    int count = Math.min(sendRoom, from.remaining());
    if (count > 0) {
      byte[] bytes = new byte[count];
      from.get(bytes);
      sendRoom -= count;
      send(other -> other.onData(bytes));
      changed();
    }
    return count;
  }

  @Override
  public long sendFile(FileHandle file, long position, long count) throws IOException {
    checkWritable();
    ByteBuffer buffer = driver().ioBuffer().clear();
    // At least one byte, so that the end of the file shows even when there is no room.
    buffer.limit(Math.clamp(Math.min(count, sendRoom), 1, buffer.capacity()));
    if (file.read(buffer, position) < 0) {
      return -1;
    }
    return count == 0 ? 0 : write(buffer.flip());
  }

  private void checkWritable() throws IOException {
    finishConnect();
    if (state == State.RESET || outputEnded) {
      throw new SocketException(outputEnded ? "Broken pipe" : "Connection reset by peer");
    }
  }

  @Override
  public void shutdownOutput() throws IOException {
    finishConnect();
    endOutput();
    changed();
  }

  private void endOutput() {
    if (!outputEnded && state == State.CONNECTED) {
      outputEnded = true;
      send(SimSocket::onEndOfInput);
    }
  }

  @Override
  public void reset() {
    resetOnClose = true;
    close();
  }

  @Override
  void onClose() {
    stopConnecting();
    link.sockets.remove(this);
    releasePort.run();
    if (resetOnClose || inbox.available() > 0 || state == State.CONNECTING) {
      sendReset();
    } else {
      endOutput();
    }
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }

  @Override
  public SocketAddress remoteAddress() {
    return remote;
  }

  @Override
  boolean isReadable() {
    return inbox.available() > 0 || inbox.isAtEnd() || isBroken();
  }

  @Override
  boolean isWritable() {
    return (state == State.CONNECTED && (sendRoom > 0 || outputEnded)) || isBroken();
  }

  private boolean isBroken() {
    return state == State.RESET || state == State.FAILED;
  }

  void onConnected() {
    if (isConnecting()) {
      stopConnecting();
      state = State.CONNECTED;
      link.sockets.add(this);
      changed();
    }
  }

  void onConnectFailed(ConnectException cause) {
    if (isConnecting()) {
      stopConnecting();
      sendReset();
      state = State.FAILED;
      failure = cause;
      changed();
    }
  }

  void resetBothEnds() {
    onReset();
    if (peer != null) {
      peer.onReset();
    }
  }

  private void onReset() {
    if (state == State.CONNECTING) {
      onConnectFailed(new ConnectException("Connection refused"));
    } else if (state == State.CONNECTED) {
      state = State.RESET;
      inbox.dropExcess();
      changed();
    }
  }

  private void onData(byte[] bytes) {
    if (isClosed() || isBroken()) {
      sendReset();
    } else {
      inbox.add(bytes);
      acknowledge();
    }
  }

  private void onEndOfInput() {
    if (!isBroken()) {
      inbox.end();
      changed();
    }
  }

  private void onAcknowledged(int count) {
    sendRoom += count;
    changed();
  }

  private void acknowledge() {
    int count = inbox.admit();
    if (count > 0) {
      send(other -> other.onAcknowledged(count));
    }
    changed();
  }

  private void stopConnecting() {
    if (connectTimeout != null) {
      world.engine.timeline.cancel(connectTimeout);
      connectTimeout = null;
    }
  }

  private void sendReset() {
    send(SimSocket::onReset);
  }

  /** Whichever packet the link brings first, the oldest is delivered, so the order holds. */
  private void send(Consumer<SimSocket> packet) {
    SimSocket to = peer;
    if (to != null) {
      inFlight.add(() -> packet.accept(to));
      link.carry(() -> inFlight.remove().run());
    }
  }
}
