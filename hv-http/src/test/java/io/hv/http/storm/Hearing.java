package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks what arrives against the other end's {@link Speech}. */
final class Hearing {
  private final Ledger ledger;
  private final List<Speech> speeches;
  private @Nullable Speech speech;
  private int heard;

  Hearing(Ledger ledger, List<Speech> speeches) {
    this.ledger = ledger;
    this.speeches = speeches;
  }

  boolean hasBegun() {
    return speech != null;
  }

  /** Takes the speech's number, and after that its bytes in any pieces. */
  void hear(byte[] piece) {
    if (speech == null) {
      speech = Speech.find(new String(piece, US_ASCII), speeches);
    } else {
      ledger.check(speech.content.hasAt(heard, piece), "wrong bytes at %d of %s", heard, this);
      heard += piece.length;
    }
  }

  /** The same where each piece has to arrive as it was sent. */
  void hearMessage(byte[] message) {
    ledger.check(
        speech == null || speech.nextMessageHas(message.length), "wrong message in %s", this);
    hear(message);
  }

  /** The stream has ended in a way that says that nothing was lost. */
  void endCleanly() {
    ledger.check(speech == null || heard == speech.accepted, "a clean end after only %s", this);
  }

  boolean isWhole() {
    return speech != null && heard == speech.content.length();
  }

  @Override
  public String toString() {
    return speech == null
        ? "nothing"
        : "%d of the %d bytes sent by %d".formatted(heard, speech.accepted, speech.number);
  }
}
