package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.hv.net.Buffer;
import io.hv.net.Framing;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Each framing gives the same frames for any split, and reads back whatever it agrees to send. */
final class FramingTarget implements Target {
  @Override
  public List<String> seeds() {
    return List.of(
        "«one\r\ntwo\n»\r\r\n",
        "«a\r»\n",
        "x«aba»abab|||",
        "«\0\0\0\2hi»\177\377\377\377",
        "\3abc\0\205\0hello«\200»",
        "T\6\0data\0\0\0\0\0\0\0\1x\377\377\377\377\377\377\377\377");
  }

  @Override
  public int quickRuns() {
    return 2000;
  }

  private static List<Framing> framings(int max) {
    return List.of(
        Framing.lines(max),
        Framing.crlfLines(max),
        Framing.delimiter("abab".getBytes(UTF_8), max),
        Framing.delimiter("||".getBytes(UTF_8), max),
        Framing.fixedSize(30),
        Framing.lengthPrefix(1).adjustment(2).max(max),
        Framing.lengthPrefix(2).littleEndian().offset(1).adjustment(-2).max(max),
        Framing.lengthPrefix(4).max(max),
        Framing.lengthPrefix(8).max(max),
        Framing.varintPrefix().max(max),
        Framing.varintPrefix().offset(2).adjustment(-1).max(max));
  }

  @Override
  public void check(byte[] input) {
    int max = Target.limit(input, 140);
    for (Framing framing : framings(max)) {
      for (Object frame : Split.sameForAll(input, split -> read(framing, split))) {
        assertFalse(frame instanceof ByteBuffer payload && payload.remaining() > max, "too long");
      }
      Buffer sent = Buffer.create();
      try {
        framing.wrap(Buffer.wrap(input.clone()), sent);
      } catch (IllegalArgumentException refused) {
        continue;
      }
      assertEquals(List.of(ByteBuffer.wrap(input)), read(framing, Split.whole(sent.readBytes())));
    }
  }

  /** Returns the payloads, and after them the refusal if there was one. */
  private static List<Object> read(Framing framing, Split split) {
    Reader reader = new Reader(framing);
    try {
      split.forEach(reader::take);
    } catch (UncheckedIOException refusal) {
      reader.outcome.add(refusal.getMessage());
    }
    return reader.outcome;
  }

  private static final class Reader {
    final List<Object> outcome = new ArrayList<>();
    private final Framing framing;
    private final Buffer unread = Buffer.create();
    private int seen;

    Reader(Framing framing) {
      this.framing = framing;
    }

    void take(byte[] piece) {
      unread.writeBytes(piece);
      try {
        while (!unread.isEmpty()) {
          int length = framing.frameLength(unread, seen);
          assertNotEquals(0, length);
          if (length < 0 || length > unread.readableBytes()) {
            seen = length < 0 ? unread.readableBytes() : seen;
            return;
          }
          seen = 0;
          Buffer frame = Buffer.wrap(unread.readBytes(length));
          framing.unwrap(frame);
          outcome.add(ByteBuffer.wrap(frame.readBytes()));
        }
      } catch (ProtocolException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
