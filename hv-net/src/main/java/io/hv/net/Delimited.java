package io.hv.net;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HexFormat;

/** Frames that end in a fixed sequence of bytes. */
final class Delimited implements Framing {
  private final byte[] delimiter;
  private final FrameLimit limit;

  Delimited(byte[] delimiter, FrameLimit limit) {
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
    int end = payload.start() + size;
    int length = delimiter.length;
    for (int tail = Math.min(size, length - 1); tail > 0; tail--) {
      if (Arrays.equals(payload.array(), end - tail, end, delimiter, 0, tail)
          && Arrays.equals(delimiter, tail, length, delimiter, 0, length - tail)) {
        return true;
      }
    }
    return false;
  }
}
