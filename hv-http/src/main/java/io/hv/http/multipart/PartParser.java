package io.hv.http.multipart;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.Part;
import io.hv.http.body.BytesBody;
import io.hv.http.codec.Parameters;
import io.hv.http.codec.Syntax;
import io.hv.net.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Turns the bytes of a multipart body into events, however they are split: RFC 2046, 5.1.1. It
 * keeps one part's head at most, and belongs to one thread at a time.
 *
 * <pre>
 *   PREAMBLE --delimiter--> HEAD --empty line--> CONTENT
 *                            | ^                    |
 *             EPILOGUE <-----+ +-----delimiter------+
 * </pre>
 *
 * <p>A delimiter has a CR at its start and nowhere else, so after a mismatch no byte that was
 * matched can begin another. That makes the search linear, and a count all that it has to keep.
 */
public final class PartParser {
  public static final String TYPE = "multipart/form-data";

  sealed interface Event {}

  record Start(PartHead head) implements Event {}

  record Data(ByteBuffer bytes) implements Event {}

  enum Mark implements Event {
    END_OF_PART,
    NEEDS_INPUT
  }

  private enum State {
    PREAMBLE,
    HEAD,
    CONTENT,
    EPILOGUE
  }

  private static final int MAX_BOUNDARY_CHARS = 70;
  private static final int CRLF_BYTES = 2;
  private static final int CRLF_CRLF = 0x0d0a0d0a;
  private static final int DASHES = 0x2d2d;
  private static final long ONES = 0x0101010101010101L;

  private final String boundary;
  private final byte[] delimiter;
  private final int maxParts;
  private final int maxHeadBytes;
  private final Buffer head = Buffer.create();
  private final Queue<Event> ready = new ArrayDeque<>();
  private ByteBuffer input = ByteBuffer.allocate(0);
  private State state = State.PREAMBLE;
  private int parts;
  private int lastFourBytes;

  /** How much of the delimiter the input read so far ends with. */
  private int matched = CRLF_BYTES;

  /** How much of that is not content: a delimiter may come first, without its own line end. */
  private int implied = CRLF_BYTES;

  /** Throws an {@link HttpException} for any other type, or for a bad boundary. */
  public PartParser(String contentType, int maxParts, int maxHeadBytes) {
    Parameters type = Parameters.parse(contentType);
    if (!type.value().equals(TYPE)) {
      throw new HttpException(415, "the body is " + Syntax.quote(type.value()) + ": send " + TYPE);
    }
    boundary = type.get("boundary").orElse("");
    if (boundary.isEmpty() || boundary.length() > MAX_BOUNDARY_CHARS) {
      throw new HttpException(400, "Content-Type needs a boundary of 1 to 70 characters");
    }
    this.delimiter = ("\r\n--" + boundary).getBytes(UTF_8);
    this.maxParts = maxParts;
    this.maxHeadBytes = maxHeadBytes;
  }

  /** Parses a whole body that is in memory. */
  public List<Part> parseAll(Body body) {
    feed(ByteBuffer.wrap(BytesBody.arrayOf(body)));
    List<Part> all = new ArrayList<>();
    while (next() instanceof Start start) {
      // With all the input at hand a part comes in a piece or two, so the array fits each time.
      byte[] content = {};
      while (next() instanceof Data(ByteBuffer bytes)) {
        int size = content.length;
        content = Arrays.copyOf(content, size + bytes.remaining());
        bytes.get(content, size, bytes.remaining());
      }
      all.add(start.head.with(new BytesBody(content)));
    }
    endOfInput();
    return List.copyOf(all);
  }

  /** Gives it more once it {@linkplain Mark#NEEDS_INPUT needs} that. Data are slices of it. */
  void feed(ByteBuffer more) {
    input = more;
  }

  /** Throws an {@link HttpException} if the body is malformed or past a limit. */
  Event next() {
    while (ready.isEmpty() && input.hasRemaining()) {
      switch (state) {
        case PREAMBLE -> scan();
        case HEAD -> {
          do {
            readHead();
          } while (state == State.HEAD && input.hasRemaining());
        }
        case CONTENT -> {
          ByteBuffer content = scan();
          if (content.hasRemaining()) {
            return new Data(content);
          }
        }
        case EPILOGUE -> input.position(input.limit());
      }
    }
    return ready.isEmpty() ? Mark.NEEDS_INPUT : ready.remove();
  }

  void endOfInput() {
    if (state != State.EPILOGUE) {
      String last = Syntax.quote("--" + boundary + "--");
      throw new HttpException(400, "the form ends without its last line, " + last);
    }
  }

  /** Returns the content up to the next thing that may be a delimiter, or else reads into that. */
  private ByteBuffer scan() {
    int from = input.position();
    if (matched == 0) {
      int at = findCr(from);
      while (at < input.limit() && differs(at)) {
        at = findCr(at + 1);
      }
      if (at > from) {
        return input.position(at).slice(from, at - from);
      }
    }
    int count = commonBytes(from);
    input.position(from + count);
    matched += count;
    ByteBuffer falseStart = input.slice(from, 0);
    if (matched == delimiter.length) {
      state = State.HEAD;
      head.skip(head.readableBytes());
      lastFourBytes = 0;
    } else if (input.hasRemaining()) {
      falseStart = ByteBuffer.wrap(delimiter.clone()).slice(implied, matched - implied);
      matched = 0;
      implied = 0;
    }
    return falseStart;
  }

  /** Returns the limit if there is none. It passes over eight bytes at a time that have no CR. */
  private int findCr(int from) {
    int at = from;
    for (; at <= input.limit() - Long.BYTES; at += Long.BYTES) {
      long difference = input.getLong(at) ^ ('\r' * ONES);
      if (((difference - ONES) & ~difference & (ONES << 7)) != 0) {
        break;
      }
    }
    while (at < input.limit() && input.get(at) != '\r') {
      at++;
    }
    return at;
  }

  /** Returns whether the input is enough to tell that no delimiter starts here. */
  private boolean differs(int at) {
    return commonBytes(at) < Math.min(delimiter.length, input.limit() - at);
  }

  private int commonBytes(int at) {
    int most = Math.min(delimiter.length - matched, input.limit() - at);
    int count = 0;
    while (count < most && input.get(at + count) == delimiter[matched + count]) {
      count++;
    }
    return count;
  }

  /** Reads a byte of the rest of the delimiter's line, or of the fields below it. */
  private void readHead() {
    byte next = input.get();
    if (next == '\n' && (byte) lastFourBytes != '\r') {
      throw new HttpException(400, "a line of the form ends in a bare LF: send CRLF");
    }
    lastFourBytes = lastFourBytes << 8 | (next & 0xff);
    head.writeByte(next);
    if (head.readableBytes() == 2 && lastFourBytes == DASHES) {
      endPart();
      state = State.EPILOGUE;
    } else if (head.readableBytes() > maxHeadBytes) {
      throw new HttpException(413, "a part's head is longer than " + maxHeadBytes + " bytes");
    } else if (lastFourBytes == CRLF_CRLF) {
      if (parts == maxParts) {
        throw new HttpException(413, "the form has more than " + maxParts + " parts");
      }
      Start start = new Start(PartHead.parse(head.readString()));
      endPart();
      ready.add(start);
      parts++;
      state = State.CONTENT;
      matched = CRLF_BYTES;
      implied = CRLF_BYTES;
    }
  }

  /**
   * Only what follows a delimiter proves it, so a file that merely holds one is never cut there.
   */
  private void endPart() {
    if (parts > 0) {
      ready.add(Mark.END_OF_PART);
    }
  }
}
