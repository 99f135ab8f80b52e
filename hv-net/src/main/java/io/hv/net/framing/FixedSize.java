package io.hv.net.framing;

import io.hv.net.Buffer;
import io.hv.net.Framing;

/** Frames that all have one size, and need no marking. */
public final class FixedSize implements Framing {
  private final int size;

  public FixedSize(int size) {
    this.size = new FrameLimit(size).bytes();
  }

  @Override
  public int frameLength(Buffer in, int seen) {
    return size;
  }

  @Override
  public void unwrap(Buffer frame) {
    // The whole frame is payload.
  }

  @Override
  public void wrap(Buffer payload, Buffer out) {
    if (payload.readableBytes() != size) {
      throw new IllegalArgumentException(
          "every frame has " + size + " bytes, but this payload has " + payload.readableBytes());
    }
    out.writeBytes(payload);
  }
}
