package io.hv.http.websocket;

import io.hv.http.WebSocket;
import io.hv.http.body.Loops;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import io.hv.timer.Schedule;
import io.hv.timer.Timer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes a connection's events after the handshake, passes them to the listener, and keeps the
 * heartbeat. It belongs to the loop.
 */
final class Receiver
    implements ConnectionHandler, Buffer.Parser, FrameReader.Events, Consumer<Timer> {
  private final WebSocket.Listener listener;
  private final FrameReader reader;
  private final Session.Terms terms;

  @SuppressWarnings("NullAway.Init") // onOpen comes before any other event.
  private Session socket;

  private @Nullable Timer heartbeat;

  /** A ping has gone, and there has been no sign of the peer since. */
  private boolean unanswered;

  Receiver(Session.Terms terms, WebSocket.Listener listener) {
    this.terms = terms;
    this.listener = listener;
    reader = new FrameReader(!terms.isClient(), terms.options().maxMessageBytes());
  }

  WebSocket socket() {
    return socket;
  }

  @Override
  public void onOpen(TcpConnection connection) {
    socket = new Session(connection, terms);
    if (!terms.options().heartbeat().isZero()) {
      // On the loop, since the connection's scope would double an idle socket's memory.
      heartbeat = connection.loop().schedule(Schedule.after(terms.options().heartbeat()), this);
    }
    callBack(listener::onOpen);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    unanswered = false;
    in.parse(this);
  }

  @Override
  public int parse(byte[] bytes, int from, int to) {
    TcpConnection tcp = socket.tcp;
    boolean wasWritable = tcp.isWritable();
    try {
      for (int at = from, next; socket.isOpen(); at = next) {
        if (at < to && socket.isPaused()) {
          tcp.pauseReading();
          return at;
        }
        if (at < to && wasWritable && !tcp.isWritable()) {
          // The rest comes again when the connection's own rule for unwritable output lets it.
          tcp.pauseReading();
          tcp.resumeReading();
          return at;
        }
        next = reader.read(bytes, at, to, this);
        if (next == at) {
          return at;
        }
      }
    } catch (Violation violation) {
      socket.close(violation.closure());
    } catch (RuntimeException | Error e) {
      listenerThrew(e);
    }
    return to;
  }

  @Override
  public void onText(String text) {
    listener.onText(socket, text);
  }

  @Override
  public void onBinary(byte[] bytes) {
    listener.onBinary(socket, bytes);
  }

  @Override
  public void onPing(byte[] payload) {
    socket.send(Frames.PONG, payload);
  }

  @Override
  public void onCloseFrame(Closure closure) {
    socket.close(closure);
  }

  @Override
  public void onWritable(TcpConnection connection) {
    unanswered = false;
    if (socket.isOpen()) {
      callBack(listener::onWritable);
    }
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    socket.lose("the peer hung up without a close frame");
    // Through the queue, where a close frame may be waiting.
    Loops.queue(connection.loop(), connection::close);
  }

  @Override
  public void onShutdown(TcpConnection connection) {
    socket.close(WebSocket.GOING_AWAY, "shutting down");
  }

  @Override
  public long heldBytes(TcpConnection connection) {
    return reader.fragmentBytes();
  }

  @Override
  public void onOverload(TcpConnection connection) {
    reader.dropFragments();
    socket.close(WebSocket.TRY_AGAIN_LATER, "the server is short of memory");
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    if (heartbeat != null) {
      heartbeat.cancel();
    }
    Closure closure = socket.lose(describe(cause));
    listener.onClose(socket, closure.code(), closure.reason());
  }

  static String describe(@Nullable Throwable cause) {
    return cause == null
        ? "the connection closed"
        : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** Timers run before I/O. Going through the task queue lets an answer that is waiting count. */
  @Override
  public void accept(Timer timer) {
    Loops.queue(socket.loop(), () -> beat(timer));
  }

  private void beat(Timer timer) {
    if (!socket.isOpen()) {
      return;
    }
    // An end that is not reading cannot hear an answer.
    boolean listening = !socket.isPaused() && socket.isWritable();
    if (unanswered && listening) {
      socket.lose(
          "the peer did not answer a ping in " + terms.options().heartbeat().toMillis() + " ms");
      socket.abort();
    } else {
      unanswered = listening;
      socket.send(Frames.PING, new byte[0]);
      timer.reset(terms.options().heartbeat());
    }
  }

  private void callBack(Consumer<WebSocket> callback) {
    try {
      callback.accept(socket);
    } catch (RuntimeException | Error e) {
      listenerThrew(e);
    }
  }

  private void listenerThrew(Throwable error) {
    socket.close(WebSocket.INTERNAL_ERROR, "internal error");
    Loops.report(socket.loop(), error);
  }
}
