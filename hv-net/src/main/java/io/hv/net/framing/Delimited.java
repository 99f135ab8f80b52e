package io.hv.net.framing;

import io.hv.net.Buffer;
import io.hv.net.Framing;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HexFormat;

/** Frames that end in a fixed sequence of bytes. */
public final class Delimited implements Framing {
  private final byte[] delimiter;
  private final FrameLimit limit;

  public Delimited(byte[] delimiter, FrameLimit limit) {
    if (delimiter.length == 0) {
      throw new IllegalArgumentException("a delimiter needs at least one byte");
    }
    this.delimiter = delimiter;
    this.limit = limit;
  }

  @Override
  public int frameLength(Buffer in, int seen) throws ProtocolException {
    // The bytes that were searched before may have ended with all but the last of a delimiter.
    int partial = delimiter.length - 1;
    int found = in.indexOf(delimiter, Math.max(0, seen - partial));
    if ((found < 0 ? in.readableBytes() - partial : found) > limit.bytes()) {
      throw limit.exceededBy("a frame");
    }
    return found < 0 ? UNKNOWN : found + delimiter.length;
  }

  @Override
  public void unwrap(Buffer frame) {
    frame.truncate(frame.readableBytes() - delimiter.length);
  }

  @Override
  public void wrap(Buffer payload, Buffer out) {
    int size = limit.measure(payload);
    if (payload.indexOf(delimiter, 0) >= 0 || runsIntoDelimiter(payload, size)) {
      throw new IllegalArgumentException(
          "the delimiter 0x"
              + HexFormat.of().formatHex(delimiter)
              + " would cut this payload short; escape it, or use a length prefix");
    }
    out.writeBytes(payload).writeBytes(delimiter);
  }

  /** Returns whether its end and the delimiter's start make a delimiter, as "a|" and "||" do. */
  private boolean runsIntoDelimiter(Buffer payload, int size) {
    int length = delimiter.length;
    for (int tail = Math.min(size, length - 1); tail > 0; tail--) {
      if (Arrays.equals(delimiter, tail, length, delimiter, 0, length - tail)
          && beginsDelimiter(payload, size - tail, tail)) {
        return true;
      }
    }
    return false;
  }

  private boolean beginsDelimiter(Buffer payload, int from, int count) {
    int same = 0;
    while (same < count && payload.peekByte(from + same) == delimiter[same]) {
      same++;
    }
    return same == count;
  }
}
