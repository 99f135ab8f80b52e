package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofSeconds;

import io.hv.http.WebSocket;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One end of a WebSocket: sends its speech, and closes when it has heard the other's too. */
final class WebSocketTalker implements WebSocket.Listener {
  private static final int DONE = 4000;

  private final Storm storm;
  private final Speech speech;
  private final Hearing hearing;
  private final Runnable afterClose;
  private final boolean fromAfar;
  private Ledger.@Nullable Promise closed;
  private boolean waitsForRoom;

  WebSocketTalker(Storm storm, List<Speech> speeches, Runnable afterClose) {
    this.storm = storm;
    this.afterClose = afterClose;
    speech = new Speech(storm.tuning.content(), speeches);
    hearing = new Hearing(storm.ledger, speeches);
    fromAfar = storm.dice.oneIn(3);
  }

  @Override
  public void onOpen(WebSocket socket) {
    closed = storm.ledger.expect("the close of " + this + " on " + socket.loop().name());
    socket.send(String.valueOf(speech.number));
    socket.runEvery(ofSeconds(20), this::checkOpen);
    if (storm.strikes(Fault.HANG_UPS, 3)) {
      storm.sometime(storm.dice.oneIn(2) ? socket::abort : () -> close(socket));
    }
    talkLater(socket);
    storm.maybeThrow(10);
  }

  private void talkLater(WebSocket socket) {
    storm.afterPause(fromAfar, socket, () -> talk(socket));
  }

  private void talk(WebSocket socket) {
    while (!speech.isOver() && speech.sayMore(storm.dice, piece -> send(socket, piece))) {
      if (!socket.isWritable()) {
        waitsForRoom = true;
        break;
      }
      if (storm.dice.oneIn(3)) {
        talkLater(socket);
        break;
      }
    }
    closeIfDone(socket);
  }

  private boolean send(WebSocket socket, byte[] piece) {
    return storm.dice.oneIn(2) ? socket.send(piece) : socket.send(new String(piece, US_ASCII));
  }

  private void closeIfDone(WebSocket socket) {
    if (speech.isOver() && hearing.isWhole()) {
      close(socket);
    }
  }

  private void close(WebSocket socket) {
    socket.close(DONE, toString());
  }

  @Override
  public void onWritable(WebSocket socket) {
    checkOpen();
    if (waitsForRoom) {
      waitsForRoom = false;
      talkLater(socket);
    }
    storm.maybeThrow(20);
  }

  @Override
  public void onText(WebSocket socket, String text) {
    onBinary(socket, text.getBytes(US_ASCII));
  }

  @Override
  public void onBinary(WebSocket socket, byte[] bytes) {
    checkOpen();
    hearing.hearMessage(bytes);
    storm.maybeThrow(30);
    if (storm.strikes(Fault.STALLS, 5)) {
      socket.pauseReading();
      storm.after(storm.stall(), socket::resumeReading);
    }
    closeIfDone(socket);
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason) {
    closed.keep(code + " " + reason);
    boolean explained =
        switch (code) {
          case DONE, WebSocket.ABNORMAL -> true;
          case WebSocket.GOING_AWAY -> storm.has(Fault.SHUTDOWNS);
          case WebSocket.TOO_BIG -> storm.has(Fault.TIGHT_LIMITS);
          case WebSocket.INTERNAL_ERROR -> storm.has(Fault.THROWS);
          case WebSocket.TRY_AGAIN_LATER -> storm.has(Fault.TIGHT_BUDGET);
          default -> false;
        };
    storm.ledger.check(explained, "%s closed with %d %s", this, code, reason);
    if (code == DONE && !reason.equals(toString())) {
      hearing.endCleanly();
    }
    if (code != DONE || !hearing.isWhole()) {
      storm.excuse(this, code + " " + reason + " after " + hearing);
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
