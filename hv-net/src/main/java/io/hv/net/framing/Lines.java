package io.hv.net.framing;

import io.hv.net.Buffer;
import io.hv.net.Framing;
import java.net.ProtocolException;

/** Frames that end in LF or CRLF. */
public record Lines(FrameLimit limit, boolean sendsCrlf) implements Framing {
  private static final byte CR = '\r';
  private static final byte LF = '\n';

  @Override
  public int frameLength(Buffer in, int seen) throws ProtocolException {
    int found = in.indexOf(LF, seen);
    int length = found < 0 ? in.readableBytes() : found;
    if (length > limit.bytes() && withoutCr(in, length) > limit.bytes()) {
      throw limit.exceededBy("a line");
    }
    return found < 0 ? UNKNOWN : found + 1;
  }

  @Override
  public void unwrap(Buffer frame) {
    frame.truncate(withoutCr(frame, frame.readableBytes() - 1));
  }

  @Override
  public void wrap(Buffer payload, Buffer out) {
    int size = limit.measure(payload);
    int found = payload.indexOf(LF);
    if (found >= 0) {
      throw new IllegalArgumentException(
          "a line cannot contain LF, as this does at byte " + found + "; sendFrame ends the line");
    }
    // Before a bare LF, a payload's own last CR would be taken for part of the ending.
    boolean crlf = sendsCrlf || withoutCr(payload, size) < size;
    out.writeBytes(payload);
    if (crlf) {
      out.writeByte(CR);
    }
    out.writeByte(LF);
  }

  private static int withoutCr(Buffer line, int length) {
    return length > 0 && line.peekByte(length - 1) == CR ? length - 1 : length;
  }
}
