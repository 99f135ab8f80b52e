package io.hv.net;

import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Socket;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The life of one connection, on its loop. {@link ConnectionFront} is its face to other threads.
 *
 * <pre>
 *   OPEN --close()--> CLOSING --output delivered--> DRAINING --peer closes, or time--> CLOSED
 *     |                  |                             |                                 ^
 *     +------------------+---- abort(), an error ------+---------------------------------+
 * </pre>
 *
 * <p>Calls from the user only change fields. {@link #settle} then makes the system calls that
 * follow from them, once, when the callback is over.
 */
final class Connection extends ConnectionFront
    implements Channel.Callback, LoopSockets.Member, MemoryBudget.Holder {
  /** The server or client that a connection came from. */
  interface Owner {
    /** Comes on the connection's loop, after the handler's {@code onClose}. */
    void onClosed(Connection connection);
  }

  private enum State {
    OPEN,
    CLOSING,
    DRAINING,
    CLOSED
  }

  /** Absent for a client's connection, unless it relays for a server's. */
  MemoryBudget.@Nullable Account account;

  Line.@Nullable Place place;
  private final Owner owner;
  private final Inbox inbox;
  private final Timeouts timeouts;
  private ConnectionHandler handler;
  private @Nullable Throwable cause;
  private State state = State.OPEN;
  private boolean pauseWhenUnwritable;
  private boolean paused;
  private boolean inputEnded;
  private boolean outputEnded;
  private boolean broken;

  /** A settle is on its way. */
  private boolean unsettled;

  /** What {@link #timeouts} was last told. */
  private boolean delivering = true;

  private boolean backlog;

  /** Makes the handler, which can throw. */
  Connection(LoopSockets home, Socket socket, Settings settings, Owner owner) {
    super(home, socket, settings);
    this.owner = owner;
    handler = settings.handlers().get();
    pauseWhenUnwritable = settings.pauseWhenUnwritable();
    inbox = new Inbox(this);
    timeouts = new Timeouts(this, settings);
  }

  static IOException ended() {
    return new SocketException("the connection's output has ended");
  }

  void open() {
    home.members.add(this);
    socket.watch(this);
    timeouts.rearm();
    callBack(handler::onOpen);
    unsettle();
  }

  boolean belongsTo(Owner candidate) {
    return owner.equals(candidate);
  }

  @Override
  public void onReady(boolean readable, boolean writable) {
    boolean listed = unsettled;
    unsettled = true;
    long began = home.line.begin();
    outbox.ration(home.line.isRationing());
    int count = 0;
    try {
      count = readable ? receive() : 0;
      if (writable && state != State.CLOSED) {
        outbox.unblock();
        flush();
        if (regainWritability()) {
          callBack(handler::onWritable);
          // Here and not as a task: the work that output held back would crowd out all other tasks.
          inbox.deliverAgain();
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
    }
    if (!listed) {
      settle();
    }
    outbox.ration(false);
    boolean bulk = count >= Line.BULK_BYTES || writable || backlog || owesWritability();
    if (bulk && place == null && state == State.OPEN) {
      place = home.line.after(began, this);
      if (place != null) {
        unsettle();
      }
    }
  }

  /** Does what the poller would have called for while it waited. */
  void leaveLine() {
    home.line.leave(place);
    place = null;
    onReady(!(socket instanceof SecureSocket secure && secure.holdsAlert()), true);
  }

  private int receive() throws IOException {
    if (inbox.deliverAgain() || (state == State.OPEN && !expectsInput())) {
      return 0;
    }
    int count = state == State.OPEN ? inbox.read(socket) : socket.read(home.io.clear());
    if (count > 0) {
      timeouts.noteRead();
      inbox.deliver();
    } else if (count < 0) {
      inputEnded = true;
      if (state == State.OPEN && inbox.holdsPartOfAFrame()) {
        close(new EOFException("input ended " + inbox.size() + " bytes into a frame"));
      } else if (state == State.OPEN) {
        callBack(handler::onEndOfInput);
      }
    }
    return count;
  }

  private void redeliverNow() {
    if (place == null && inbox.deliverAgain()) {
      unsettle();
    }
  }

  /** Runs one of the user's callbacks. */
  void callBack(Consumer<TcpConnection> callback) {
    try {
      callback.accept(this);
    } catch (Throwable error) {
      handlerThrew(error);
    }
  }

  void handlerThrew(Throwable error) {
    home.core.report(error);
    close(error);
  }

  @Override
  void unsettle() {
    if (!unsettled) {
      unsettled = true;
      home.settleLater(this);
    }
  }

  /** Writes, ends the output or closes if that is due, and tells the driver what to wait for. */
  void settle() {
    unsettled = false;
    if (state == State.CLOSED) {
      return;
    }
    try {
      flush();
      if (!outputEnded && isOutputComplete() && takeLeave()) {
        outputEnded = true;
        socket.shutdownOutput();
      }
      if (state != State.OPEN) {
        inbox.discard();
      }
      if (inputEnded && outputEnded) {
        finish();
        return;
      }
      if (state == State.CLOSING && outputEnded) {
        state = State.DRAINING;
        timeouts.noteWrite();
        timeouts.rearm();
      }
      watch();
      charge();
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
    }
  }

  private void charge() {
    if (account != null) {
      long handlers = state == State.OPEN ? handler.heldBytes(this) : 0;
      long wire = socket instanceof SecureSocket secure ? secure.heldBytes() : 0;
      account.update(inbox.heldBytes() + outbox.heldBytes() + wire + handlers);
    }
  }

  /** The handler may say why, if the peer has taken all that came before. */
  @Override
  public void shed(IOException why) {
    // An unwritable one has more to send, and a close would leave the kernel holding the last part.
    if (state == State.OPEN && outbox.isEmpty() && !owesWritability()) {
      callBack(handler::onOverload);
      close(why);
      cause = cause == null ? why : cause;
      settle();
    } else {
      fail(why);
    }
  }

  private void flush() throws IOException {
    if (outbox.flush()) {
      timeouts.noteWrite();
    }
  }

  private void watch() {
    boolean mayDeliver = mayDeliver();
    boolean queued = !outbox.isEmpty() || (!outputEnded && isOutputComplete());
    boolean polled = place == null || state != State.OPEN;
    socket.interest(
        polled && !inputEnded && (mayDeliver || state != State.OPEN),
        polled && (queued || owesWritability()));
    if (mayDeliver != delivering || queued != backlog) {
      if (mayDeliver && !delivering) {
        timeouts.noteRead();
      }
      if (queued && !backlog) {
        timeouts.noteWrite();
      }
      delivering = mayDeliver;
      backlog = queued;
      timeouts.rearm();
    }
    if (inbox.owesDelivery() && mayDeliver && polled) {
      // As a task, so that a handler which keeps pausing and resuming cannot hold the loop.
      home.core.offer(this::redeliverNow);
    }
  }

  ConnectionHandler handler() {
    return handler;
  }

  boolean discardsInput() {
    return state != State.OPEN;
  }

  boolean mayDeliver() {
    return state == State.OPEN && !paused && !(pauseWhenUnwritable && owesWritability());
  }

  boolean expectsInput() {
    return mayDeliver() && !inputEnded;
  }

  boolean hasBacklog() {
    return backlog && state != State.CLOSED;
  }

  boolean isDraining() {
    return state == State.DRAINING;
  }

  @Override
  void pause(boolean pause) {
    paused = pause;
    if (pause) {
      inbox.interrupt();
    }
    unsettle();
  }

  @Override
  public void relayWith(TcpConnection other) {
    Relay.join(this, (Connection) other);
  }

  void shareBudgetWith(Connection other) {
    if (account != null && other.account == null) {
      other.account = account.sibling(other);
    }
  }

  /** Gives raw input to a relay from now on, and returns the handler that had it. */
  ConnectionHandler divertTo(ConnectionHandler relay) {
    ConnectionHandler former = handler;
    handler = relay;
    inbox.dropFraming();
    pauseWhenUnwritable = false;
    // An end of input is read again, so that the relay hears of it after the unread bytes.
    inputEnded = false;
    pause(true);
    pause(false);
    return former;
  }

  /** Lets the handler finish, as its server or client shuts down. */
  void shutDown() {
    timeouts.hurry();
    if (state == State.OPEN) {
      callBack(handler::onShutdown);
    }
  }

  @Override
  void close(@Nullable Throwable why) {
    if (why != null && handler instanceof Relay && acceptsOutput()) {
      // A relayed stream has no end but the close, so a clean one would say that it is whole.
      fail(why);
    } else if (state == State.OPEN) {
      state = State.CLOSING;
      cause = why;
      stopAccepting();
      unsettle();
    }
  }

  @Override
  public void onLoopEnd() {
    cut("loop " + loop().name() + " closed");
  }

  /** Closes now, cleanly if all that was left to do was to drain. */
  void cut(String why) {
    boolean closing = state != State.OPEN;
    close(new SocketException(why));
    onReady(false, true);
    settle();
    if (outputEnded) {
      finish();
    } else if (state != State.CLOSED) {
      cause = closing ? cause : null;
      fail(new SocketException(why + " with " + outbox.weight() + " bytes undelivered"));
    }
  }

  /** Closes the socket, leaving the kernel to deliver what it holds. */
  void finish() {
    end(false);
  }

  @Override
  void fail(@Nullable Throwable why) {
    // Once everything has been handed over and we have hung up, a reset tells us nothing new.
    if (cause == null && state != State.DRAINING && state != State.CLOSED) {
      cause = why;
    }
    end(true);
  }

  @Override
  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Returns whether it has closed in any way but cleanly. */
  boolean isBroken() {
    return broken;
  }

  private void end(boolean reset) {
    if (state == State.CLOSED) {
      return;
    }
    state = State.CLOSED;
    broken = reset || cause != null;
    stopAccepting();
    home.members.remove(this);
    home.line.leave(place);
    timeouts.cancel();
    releaseDependents();
    outbox.discard(cause);
    if (account != null) {
      account.update(0);
    }
    home.core.defer(this::announceClose);
    if (reset) {
      socket.reset();
    } else {
      socket.close();
    }
  }

  private void announceClose() {
    inbox.discard();
    callBack(_ -> handler.onClose(this, cause));
    owner.onClosed(this);
  }

  @Override
  public String toString() {
    return "TcpConnection[" + Text.of(remoteAddress()) + "]";
  }
}
