package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofSeconds;

import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a TCP connection: sends its speech, half-closes, and hears the other's to the end. */
final class TcpTalker implements ConnectionHandler {
  private final Storm storm;
  private final boolean framed;
  private final Speech speech;
  private final Hearing hearing;
  private final Runnable afterClose;
  private final boolean fromAfar;
  private Ledger.@Nullable Promise closed;
  private boolean waitsForRoom;
  private boolean inputEnded;
  private boolean hungUp;

  TcpTalker(Storm storm, boolean framed, List<Speech> speeches, Runnable afterClose) {
    this.storm = storm;
    this.framed = framed;
    this.afterClose = afterClose;
    speech = new Speech(storm.tuning.content(), speeches);
    hearing = new Hearing(storm.ledger, speeches);
    fromAfar = storm.dice.oneIn(3);
  }

  @Override
  public void onOpen(TcpConnection connection) {
    closed = storm.ledger.expect("the close of " + this + " on " + connection.loop().name());
    send(connection, String.valueOf(speech.number).getBytes(US_ASCII));
    connection.runEvery(ofSeconds(20), this::checkOpen);
    if (storm.strikes(Fault.HANG_UPS, 3)) {
      storm.sometime(() -> hangUp(storm.dice.oneIn(2) ? connection::close : connection::abort));
    }
    talkLater(connection);
    storm.maybeThrow(10);
  }

  private void talkLater(TcpConnection connection) {
    storm.afterPause(fromAfar, connection, () -> talk(connection));
  }

  private void talk(TcpConnection connection) {
    while (!speech.isOver() && speech.sayMore(storm.dice, piece -> send(connection, piece))) {
      if (!connection.isWritable()) {
        waitsForRoom = true;
        return;
      }
      if (storm.dice.oneIn(3)) {
        talkLater(connection);
        return;
      }
    }
    connection.shutdownOutput();
  }

  private boolean send(TcpConnection connection, byte[] piece) {
    return framed ? connection.sendFrame(piece) : connection.send(piece);
  }

  @Override
  public void onWritable(TcpConnection connection) {
    checkOpen();
    if (waitsForRoom) {
      waitsForRoom = false;
      talkLater(connection);
    }
    storm.maybeThrow(30);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    checkOpen();
    storm.ledger.check(!inputEnded, "%s got input after its end", this);
    if (framed) {
      hearing.hearMessage(in.readBytes());
    } else {
      if (!hearing.hasBegun() && in.readableBytes() >= Speech.NUMBER_BYTES) {
        hearing.hear(in.readBytes(Speech.NUMBER_BYTES));
      }
      if (hearing.hasBegun()) {
        read(connection, in);
      }
    }
    storm.maybeThrow(40);
    if (storm.strikes(Fault.STALLS, 10)) {
      stall(connection);
    }
  }

  private void read(TcpConnection connection, Buffer in) {
    if (storm.strikes(Fault.STALLS, 10)) {
      hearing.hear(in.readBytes(storm.dice.between(0, in.readableBytes())));
      stall(connection);
    } else {
      hearing.hear(in.readBytes());
    }
  }

  private void stall(TcpConnection connection) {
    connection.pauseReading();
    storm.after(storm.stall(), connection::resumeReading);
  }

  @Override
  public void onEndOfInput(TcpConnection connection) {
    checkOpen();
    storm.ledger.check(!inputEnded, "the input of %s ended twice", this);
    inputEnded = true;
    hearing.endCleanly();
    storm.maybeThrow(10);
  }

  @Override
  public void onShutdown(TcpConnection connection) {
    checkOpen();
    if (storm.strikes(Fault.SHUTDOWNS, 2)) {
      hangUp(connection::close);
    }
    storm.maybeThrow(10);
  }

  /** Cancelling a connect closes the connection that it may have just brought. */
  void noteCancelled() {
    hungUp = true;
  }

  private void hangUp(Runnable how) {
    storm.ledger.note("%s hangs up", this);
    hungUp = true;
    how.run();
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    closed.keep(cause);
    storm.ledger.check(
        cause != null || inputEnded || hungUp, "%s closed without a cause after %s", this, hearing);
    if (cause != null || !hearing.isWhole() || !speech.isOver()) {
      storm.excuse(this, cause + " after " + hearing);
    }
    afterClose.run();
    storm.maybeThrow(10);
  }

  private void checkOpen() {
    storm.ledger.check(closed != null && !closed.isKept(), "%s was called while not open", this);
  }

  @Override
  public String toString() {
    return "talker " + speech.number;
  }
}
