package io.hv.http.codec;

import io.hv.http.HttpException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the heads of requests or of responses, or the trailers of a chunked body.
 *
 * <p>It keeps no bytes. The caller offers an unfinished head again from its first byte, with more
 * behind it, and the parser carries on where it stopped: time is linear however the input is split,
 * and so is the outcome the same. After an error the parser is of no further use.
 */
public final class HeadParser {
  private enum Kind {
    REQUEST,
    RESPONSE,
    TRAILERS
  }

  private final Kind kind;
  private final int maxStartLineBytes;
  private final int maxHeadBytes;

  /** The head so far, once its start line is in. The offsets count from its first byte. */
  private @Nullable Head unfinished;

  private int fieldsOffset;
  private int lineOffset;
  private int scannedOffset;

  private HeadParser(Kind kind, int maxStartLineBytes, int maxHeadBytes) {
    this.kind = kind;
    this.maxStartLineBytes = maxStartLineBytes;
    this.maxHeadBytes = maxHeadBytes;
  }

  /** The first limit leaves out the line's CR LF; the second covers every byte of the head. */
  public static HeadParser forRequests(int maxRequestLineBytes, int maxHeadBytes) {
    return new HeadParser(Kind.REQUEST, maxRequestLineBytes, maxHeadBytes);
  }

  public static HeadParser forResponses(int maxHeadBytes) {
    return new HeadParser(Kind.RESPONSE, maxHeadBytes, maxHeadBytes);
  }

  static HeadParser forTrailers(int maxBytes) {
    HeadParser parser = new HeadParser(Kind.TRAILERS, maxBytes, maxBytes);
    parser.unfinished = new Head();
    return parser;
  }

  /** Steps over the empty lines that RFC 9112, 2.2 lets a client send before a request. */
  public static int skipEmptyLines(byte[] bytes, int from, int to) {
    int at = from;
    while (at + 1 < to && bytes[at] == '\r' && bytes[at + 1] == '\n') {
      at += 2;
    }
    return at;
  }

  /**
   * Returns the head that starts at {@code from}, or null if its end has not arrived.
   *
   * @throws HttpException with the status that a server should answer
   */
  public @Nullable Head parse(byte[] bytes, int from, int to) {
    Head head = unfinished;
    int line = from + lineOffset;
    int scanned = from + scannedOffset;
    while (true) {
      long limit = head == null ? Math.min(maxStartLineBytes + 2L, maxHeadBytes) : maxHeadBytes;
      int stop = (int) Math.min(to, from + limit);
      int end = Fields.findLineEnd(bytes, scanned, stop);
      if (end + 1 >= stop || bytes[end] != '\r' || bytes[end + 1] != '\n') {
        checkUnendedLine(bytes, line, end, stop);
        if (stop - from == limit) {
          throw tooLong(head);
        }
        unfinished = head;
        lineOffset = line - from;
        scannedOffset = end - from;
        return null;
      }
      if (head == null) {
        head = readStartLine(bytes, line, end);
        fieldsOffset = end + 2 - from;
      } else if (end > line) {
        readField(head, bytes, line, end);
      } else {
        head.sizeBytes = end + 2 - from;
        return finish(head, Arrays.copyOfRange(bytes, from + fieldsOffset, end));
      }
      line = end + 2;
      scanned = line;
    }
  }

  private Head readStartLine(byte[] bytes, int from, int to) {
    Head head = new Head();
    if (kind == Kind.REQUEST) {
      StartLine.readRequest(head, bytes, from, to);
    } else {
      StartLine.readResponse(head, bytes, from, to);
    }
    return head;
  }

  private static void readField(Head head, byte[] bytes, int from, int to) {
    int colon = Syntax.skipToken(bytes, from, to);
    if (colon == from || bytes[colon] != ':') {
      throw malformedField(bytes, from, colon, to);
    }
    int field = KnownField.of(bytes, from, colon);
    if (field != 0) {
      head.note(field, bytes, colon + 1, to);
      head.known |= field;
    }
  }

  private Head finish(Head head, byte[] lines) {
    unfinished = null;
    lineOffset = 0;
    scannedOffset = 0;
    Fields fields = new Fields(lines, head.known);
    if (kind == Kind.REQUEST) {
      head.endRequest(fields);
    } else if (kind == Kind.RESPONSE) {
      head.endResponse(fields);
    } else {
      head.endTrailers(fields);
    }
    return head;
  }

  /** Throws unless the search for the line's end stopped only for want of input. */
  private static void checkUnendedLine(byte[] bytes, int line, int end, int stop) {
    if (end == stop || (end + 1 == stop && bytes[end] == '\r')) {
      return;
    }
    String fault =
        switch (bytes[end]) {
          case '\n' -> "ends in a bare LF: end it with CR LF";
          case '\r' -> "has a CR with no LF after it";
          default -> "has a control character";
        };
    throw new HttpException(400, "the line " + Syntax.quote(bytes, line, end + 1) + " " + fault);
  }

  private static HttpException malformedField(byte[] bytes, int from, int nameEnd, int to) {
    String fault = "is not like Name: value";
    if (Syntax.isBlank(bytes[from])) {
      fault = "starts with a space: put a header on one line";
    } else if (bytes[Syntax.skipBlanks(bytes, nameEnd, to)] == ':' && nameEnd > from) {
      fault = "has a space before its colon";
    }
    return new HttpException(400, "the header " + Syntax.quote(bytes, from, to) + " " + fault);
  }

  private HttpException tooLong(@Nullable Head head) {
    if (head == null && kind == Kind.REQUEST) {
      int limit = Math.min(maxStartLineBytes, maxHeadBytes);
      return new HttpException(414, "the request line is longer than " + limit + " bytes");
    }
    String what = kind == Kind.TRAILERS ? "the trailers are" : "the head is";
    return new HttpException(431, what + " longer than " + maxHeadBytes + " bytes");
  }
}
