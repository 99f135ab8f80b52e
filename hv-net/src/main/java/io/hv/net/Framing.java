package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.net.framing.Delimited;
import io.hv.net.framing.FixedSize;
import io.hv.net.framing.FrameLimit;
import io.hv.net.framing.Lines;
import java.net.ProtocolException;

/**
 * How a byte stream is cut into messages. One framing serves many connections on many threads, so
 * it keeps no state.
 *
 * <p>The framings made here take time in proportion to the input, however it is split, and allocate
 * nothing for a frame. A maximum counts the payload's bytes, holds in both directions, and is at
 * most 512 MiB. Input past it closes the connection as soon as that is certain.
 */
public interface Framing {
  /** What {@link #frameLength} returns while it cannot tell. */
  int UNKNOWN = -1;

  /** Returns {@link #lines(int)} with a maximum of 64 KiB. */
  static Framing lines() {
    return lines(FrameLimit.TEXT_DEFAULT);
  }

  /** Reads lines that end in LF or CRLF, without that ending, and sends them with LF. */
  static Framing lines(int maxBytes) {
    return new Lines(new FrameLimit(maxBytes), false);
  }

  /** Reads as {@link #lines(int)} does, and sends with CRLF, as SMTP, IRC and their kind ask. */
  static Framing crlfLines(int maxBytes) {
    return new Lines(new FrameLimit(maxBytes), true);
  }

  /** Ends each frame with that text in UTF-8, and has a maximum of 64 KiB. */
  static Framing delimiter(String delimiter) {
    return delimiter(delimiter.getBytes(UTF_8), FrameLimit.TEXT_DEFAULT);
  }

  /** Ends each frame with those bytes, which a payload therefore cannot contain. */
  static Framing delimiter(byte[] delimiter, int maxBytes) {
    return new Delimited(delimiter.clone(), new FrameLimit(maxBytes));
  }

  /** Makes a frame of every so many bytes. */
  static Framing fixedSize(int bytes) {
    return new FixedSize(bytes);
  }

  /**
   * Puts the payload's length in front of it, unsigned and big-endian, with a maximum of 1 MiB. The
   * result has methods to change these.
   *
   * @param fieldBytes 1, 2, 3, 4 or 8
   */
  static LengthPrefix lengthPrefix(int fieldBytes) {
    return LengthPrefix.ofWidth(fieldBytes);
  }

  /**
   * Puts the payload's length in front of it as Protocol Buffers and MQTT do: seven bits to a byte,
   * lowest first. The maximum is 1 MiB, and the result has methods to change that and more.
   */
  static LengthPrefix varintPrefix() {
    return LengthPrefix.ofVarint();
  }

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
