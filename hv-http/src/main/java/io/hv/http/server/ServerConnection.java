package io.hv.http.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.http.HttpException;
import io.hv.http.codec.Encoder;
import io.hv.http.codec.Head;
import io.hv.http.codec.HeadParser;
import io.hv.http.codec.Syntax;
import io.hv.http.server.Deadline.Wait;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * HTTP/1.1 on one connection, on its loop. Requests are taken one at a time; those behind wait as
 * unread input, with reading paused, so pipelining costs no queue and cannot outgrow one read.
 *
 * <pre>
 *   NEW ---+--> IN_HEAD --> BUSY --> ENDED: closed, or given to another protocol
 *          |                 |
 *   IDLE --+ <---------------+
 * </pre>
 *
 * <p>An event only changes state. {@link #settle} then does what follows from it, and never in the
 * middle of a read, so an exchange may finish from inside any callback.
 */
final class ServerConnection implements ConnectionHandler, Buffer.Parser, Encoder.Sink {
  private enum State {
    NEW,
    IDLE,
    IN_HEAD,
    BUSY,
    ENDED
  }

  private static final byte[] HEAD = "HEAD ".getBytes(US_ASCII);

  final Worker worker;
  final TcpConnection tcp;
  private final Switch protocols;
  private final HeadParser parser;
  private final Deadline deadline = new Deadline(this);
  private State state = State.NEW;

  /** Present exactly when it is busy. */
  private @Nullable ServerExchange exchange;

  private @Nullable ConnectionHandler successor;
  private boolean parsing;
  private boolean progressed;
  private boolean paused;

  /** Known before the head is whole, since even a refusal must then have no body. */
  private boolean asksForHead;

  // Each of these is set once, whatever the state.
  private boolean inputEnded;
  private boolean stopping;

  ServerConnection(Worker worker, TcpConnection tcp, Switch protocols) {
    this.worker = worker;
    this.tcp = tcp;
    this.protocols = protocols;
    Limits limits = worker.limits;
    parser = HeadParser.forRequests(limits.maxRequestLineBytes(), limits.maxHeadBytes());
  }

  @Override
  public void onOpen(TcpConnection connection) {
    settle();
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    parsing = true;
    try {
      in.parse(this);
    } finally {
      parsing = false;
      settle();
    }
  }

  @Override
  public int parse(byte[] bytes, int from, int to) {
    int at = from;
    try {
      while (at < to && state != State.ENDED) {
        if (!wantsInput()) {
          paused = true;
          tcp.pauseReading();
          break;
        }
        int next = exchange == null ? readHead(bytes, at, to) : exchange.readBody(bytes, at, to);
        if (next == at) {
          break;
        }
        at = next;
      }
    } catch (HttpException malformed) {
      refuse(malformed);
    }
    return at;
  }

  private boolean wantsInput() {
    return exchange == null ? tcp.isWritable() : exchange.wantsInput();
  }

  private int readHead(byte[] bytes, int from, int to) {
    int start = HeadParser.skipEmptyLines(bytes, from, to);
    if (start > from) {
      return start;
    }
    asksForHead =
        bytes[from] == 'H'
            && Arrays.equals(bytes, from, Math.min(to, from + HEAD.length), HEAD, 0, HEAD.length);
    Head head = parser.parse(bytes, from, to);
    if (head == null) {
      // A lone CR may be the start of one more empty line, which is no request.
      state = to - from == 1 && bytes[from] == '\r' ? state : State.IN_HEAD;
      return from;
    }
    progressed = true;
    state = State.BUSY;
    exchange = new ServerExchange(this, head);
    exchange.start();
    return from + head.sizeBytes();
  }

  @Override
  public void onWritable(TcpConnection connection) {
    if (exchange != null) {
      exchange.onWritable();
    }
    settle();
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    // Whole requests that were waiting had reading paused, so none is left.
    inputEnded = true;
    if (exchange != null) {
      exchange.onEndOfInput();
    } else if (state == State.IN_HEAD) {
      refuse(new HttpException(400, "the request ended before the empty line after its head"));
    }
    settle();
  }

  @Override
  public void onShutdown(TcpConnection connection) {
    stopping = true;
    if (exchange != null) {
      exchange.onShutdown();
    }
    settle();
  }

  @Override
  public long heldBytes(TcpConnection connection) {
    return exchange == null ? 0 : exchange.heldBytes();
  }

  @Override
  public void onOverload(TcpConnection connection) {
    refuse(new HttpException(503, "the server is short of memory: try again later"));
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    close();
  }

  void onTimeout(Wait what, Duration limit) {
    String time = Syntax.seconds(limit);
    switch (what) {
      case REST_OF_HEAD -> refuse(new HttpException(408, "the head took over " + time));
      case BODY -> refuse(new HttpException(408, "the body stood still for " + time));
      case REPLY -> refuse(new HttpException(503, "no reply was ready after " + time));
      case FIRST_REQUEST, NEXT_REQUEST, NOTHING -> close();
    }
  }

  /** Answers with an error, unless an answer has begun, and closes. */
  void refuse(HttpException why) {
    if (exchange != null) {
      exchange.refuse(why);
    } else if (state != State.ENDED) {
      ResponseWriter.writeRefusal(this, why.toResponse(), !asksForHead);
    }
    close();
  }

  /** Ends the exchange, whose request has been read and whose response has been handed over. */
  void next() {
    exchange = null;
    state = State.IDLE;
    asksForHead = false;
    progressed = true;
  }

  /** Ends the exchange and HTTP with it, and leaves the connection to {@code handler}. */
  void upgrade(ConnectionHandler handler) {
    end();
    successor = handler;
  }

  /** Delivers what has been written and closes. An exchange that has not finished is told. */
  void close() {
    if (state != State.ENDED) {
      worker.encoder.flush();
      tcp.close();
      ServerExchange current = exchange;
      end();
      if (current != null) {
        current.onClosed();
      }
    }
  }

  private void end() {
    exchange = null;
    state = State.ENDED;
    deadline.cancel();
  }

  void settle() {
    if (parsing) {
      return;
    }
    worker.encoder.flush();
    if (successor != null) {
      ConnectionHandler handler = successor;
      successor = null;
      protocols.to(handler, tcp, inputEnded, stopping);
    } else if (exchange == null && (inputEnded || stopping)) {
      close();
    } else if (state != State.ENDED) {
      if (paused && wantsInput()) {
        paused = false;
        tcp.resumeReading();
      }
      deadline.set(waitingFor(), progressed);
      progressed = false;
    }
  }

  private Wait waitingFor() {
    if (exchange != null) {
      return exchange.waitingFor();
    }
    if (!tcp.isWritable()) {
      return Wait.NOTHING;
    }
    return switch (state) {
      case NEW -> Wait.FIRST_REQUEST;
      case IN_HEAD -> Wait.REST_OF_HEAD;
      case IDLE -> Wait.NEXT_REQUEST;
      case BUSY, ENDED -> Wait.NOTHING;
    };
  }

  void noteProgress() {
    progressed = true;
  }

  /** Returns whether another request could follow the current one. */
  boolean mayContinue() {
    return !stopping && !inputEnded;
  }

  Encoder encoder() {
    return worker.encoder.to(this);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    tcp.send(bytes, offset, length);
  }
}
