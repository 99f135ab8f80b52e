package io.hv.net.framing;

import io.hv.net.Buffer;
import java.net.ProtocolException;

/** The longest payload that a framing takes, and what it says of a longer one. */
public record FrameLimit(int bytes) {
  public static final int TEXT_DEFAULT = 64 << 10;
  public static final int BINARY_DEFAULT = 1 << 20;

  /** Low enough that a payload and its framing never overflow an int. */
  public static final int CEILING = 512 << 20;

  public FrameLimit {
    if (bytes < 1 || bytes > CEILING) {
      throw new IllegalArgumentException(
          "a frame's size must be from 1 to " + CEILING + " bytes, but is " + bytes);
    }
  }

  /** Returns the failure for input that is too long. */
  public ProtocolException exceededBy(String input) {
    return new ProtocolException(input + " is over the framing's maximum of " + bytes + " bytes");
  }

  /** Returns the size of a payload to be sent, or throws if it is too long. */
  public int measure(Buffer payload) {
    int size = payload.readableBytes();
    if (size > bytes) {
      throw new IllegalArgumentException(
          "a payload of " + size + " bytes is over the framing's maximum of " + bytes + " bytes");
    }
    return size;
  }
}
