package io.hv.http.codec;

import io.hv.http.HttpException;
import java.util.HexFormat;

/**
 * Takes the framing off one body, of a request or a response. Trailers are checked and dropped.
 *
 * <pre>
 * by length or until close:  DATA -> DONE
 *
 * in chunks:   +-> SIZE_START -> SIZE -> [BLANKS] -> [EXTENSION] -> SIZE_LF -> TRAILERS -> DONE
 *              |                                                      |
 *              +------------------------ DATA_LF <- DATA_CR <- DATA <-+
 * </pre>
 */
public final class BodyDecoder {
  /** Where the body's data goes. */
  public interface Receiver {
    /** Takes bytes that are valid during the call, and returns whether it wants more now. */
    boolean onData(byte[] bytes, int from, int to);
  }

  private enum State {
    SIZE_START,
    SIZE,
    BLANKS,
    EXTENSION,
    SIZE_LF,
    DATA,
    DATA_CR,
    DATA_LF,
    TRAILERS,
    DONE
  }

  private static final int MAX_SIZE_LINE_BYTES = 4096;

  private final long length;
  private final HeadParser trailers;
  private State state;
  private long remaining;
  private int sizeLineBytes;

  /** Takes a length as {@link Head#bodyLength} gives it. */
  public BodyDecoder(long length, int maxTrailerBytes) {
    this.length = length;
    this.trailers = HeadParser.forTrailers(maxTrailerBytes);
    if (length == Head.CHUNKED) {
      state = State.SIZE_START;
    } else {
      state = length == 0 ? State.DONE : State.DATA;
      remaining = length == Head.UNTIL_CLOSE ? Long.MAX_VALUE : length;
    }
  }

  public boolean isDone() {
    return state == State.DONE;
  }

  /** Returns how many bytes are still to come, or {@code Long.MAX_VALUE} if that is not known. */
  public long remainingBytes() {
    return length < 0 && !isDone() ? Long.MAX_VALUE : remaining;
  }

  /**
   * Decodes until the body ends, the input ends or the receiver has had enough, and returns the
   * index of the first byte that it did not use. Offer that byte again.
   *
   * @throws HttpException if the framing is wrong
   */
  public int decode(byte[] bytes, int from, int to, Receiver receiver) {
    int at = from;
    while (at < to && state != State.DONE) {
      if (state == State.DATA) {
        int start = at;
        at += (int) Math.min(remaining, to - at);
        remaining -= at - start;
        if (remaining == 0) {
          state = length == Head.CHUNKED ? State.DATA_CR : State.DONE;
        }
        if (!receiver.onData(bytes, start, at)) {
          break;
        }
      } else if (state == State.TRAILERS) {
        Head head = trailers.parse(bytes, at, to);
        if (head == null) {
          break;
        }
        at += head.sizeBytes();
        state = State.DONE;
      } else {
        state = afterFramingByte(bytes[at++]);
      }
    }
    return at;
  }

  /**
   * Notes that no more input will come.
   *
   * @throws HttpException if that cuts the body short
   */
  public void endOfInput() {
    if (length == Head.UNTIL_CLOSE) {
      state = State.DONE;
      remaining = 0;
    } else if (!isDone()) {
      throw new HttpException(
          400,
          length == Head.CHUNKED
              ? "the body ended before its last chunk"
              : "the body ended after " + (length - remaining) + " of its " + length + " bytes");
    }
  }

  private State afterFramingByte(byte c) {
    if (++sizeLineBytes > MAX_SIZE_LINE_BYTES) {
      throw malformed("has a size line of more than " + MAX_SIZE_LINE_BYTES + " bytes");
    }
    return switch (state) {
      case SIZE_START -> afterDigit(c);
      case SIZE -> c == '\r' ? State.SIZE_LF : HexFormat.isHexDigit(c) ? afterDigit(c) : gap(c);
      case BLANKS -> gap(c);
      case EXTENSION -> {
        if (Syntax.isControl(c) && c != '\t' && c != '\r') {
          throw malformed("has a control character in its extension");
        }
        yield c == '\r' ? State.SIZE_LF : State.EXTENSION;
      }
      case SIZE_LF -> lineEnd(c == '\n', remaining == 0 ? State.TRAILERS : State.DATA);
      case DATA_CR -> lineEnd(c == '\r', State.DATA_LF);
      case DATA_LF -> lineEnd(c == '\n', State.SIZE_START);
      case DATA, TRAILERS, DONE -> throw new AssertionError(state);
    };
  }

  private State afterDigit(byte c) {
    if (!HexFormat.isHexDigit(c)) {
      throw malformed("does not start with its size in hexadecimal");
    }
    if (remaining > Long.MAX_VALUE >> 4) {
      throw malformed("has a size that does not fit in 63 bits");
    }
    remaining = remaining << 4 | HexFormat.fromHexDigit(c);
    return State.SIZE;
  }

  private static State gap(byte c) {
    if (c != ';' && !Syntax.isBlank(c)) {
      throw malformed("has neither CR LF nor an extension after its size");
    }
    return c == ';' ? State.EXTENSION : State.BLANKS;
  }

  private State lineEnd(boolean found, State next) {
    if (!found) {
      throw malformed("has no CR LF where its size line or its data should end");
    }
    sizeLineBytes = 0;
    return next;
  }

  private static HttpException malformed(String fault) {
    return new HttpException(400, "a chunk of the body " + fault);
  }
}
