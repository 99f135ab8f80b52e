package io.hv.net;

import java.net.ProtocolException;

/**
 * How a byte stream is cut into messages. One framing serves many connections on many threads, so
 * it keeps no state.
 */
public interface Framing {
  /** What {@link #frameLength} returns while it cannot tell. */
  int UNKNOWN = -1;

  /**
   * Measures the first frame in {@code in}, consuming nothing.
   *
   * @param seen how many bytes there were when it last returned {@link #UNKNOWN} for this frame, so
   *     that a search can go on from there
   * @return the whole frame's length, which may be more than has arrived, or {@link #UNKNOWN}
   * @throws ProtocolException if the frame is malformed or too long, which closes the connection
   */
  int frameLength(Buffer in, int seen) throws ProtocolException;

  /** Narrows one whole frame to its payload, with {@code skip} and {@code truncate}. */
  void unwrap(Buffer frame);

  /**
   * Consumes a payload and appends its frame to {@code out}.
   *
   * @throws IllegalArgumentException if the peer would not read it back as that one payload
   */
  void wrap(Buffer payload, Buffer out);
}
