package io.hv.http.codec;

import io.hv.http.HttpException;
import java.util.List;

/**
 * A start line and its fields, with what they say about the body and the connection. {@link
 * HeadParser} fills one in as lines arrive, and it does not change once the parser returns it.
 */
public final class Head {
  /** In place of a length: the body comes in chunks. */
  public static final long CHUNKED = -1;

  /** In place of a length: the body ends when the connection does. */
  public static final long UNTIL_CLOSE = -2;

  private static final int MAX_LENGTH_DIGITS = 18;

  String method = "";
  String target = "";
  int status;
  boolean http10;
  int sizeBytes;
  int known;
  private Fields fields = Fields.NONE;
  private long length;
  private boolean asksToClose;
  private boolean asksToKeepAlive;

  Head() {}

  /** Returns a request's method. */
  public String method() {
    return method;
  }

  /** Returns a request's target as it was sent, but with bytes above ASCII percent-encoded. */
  public String target() {
    return target;
  }

  /** Returns a response's status. */
  public int status() {
    return status;
  }

  public boolean isHttp10() {
    return http10;
  }

  public Fields fields() {
    return fields;
  }

  /** Returns how many bytes of input the head took. */
  public int sizeBytes() {
    return sizeBytes;
  }

  /**
   * Returns the body's length, {@link #CHUNKED} or {@link #UNTIL_CLOSE}. The answer to a HEAD has
   * no body whatever this says, which only the client can know.
   */
  public long bodyLength() {
    return length;
  }

  /** Returns whether the sender lets the connection carry another exchange. */
  public boolean keepsAlive() {
    return !asksToClose && (!http10 || asksToKeepAlive) && length != UNTIL_CLOSE;
  }

  /** Returns whether the client waits for a 100 before it sends the body. */
  public boolean expectsContinue() {
    return has(KnownField.EXPECT) && !http10;
  }

  /** Takes in a known field, whose value lies between the indexes. */
  void note(int field, byte[] bytes, int valueFrom, int valueTo) {
    int from = Syntax.skipBlanks(bytes, valueFrom, valueTo);
    int to = Syntax.trimBlanks(bytes, from, valueTo);
    switch (field) {
      case KnownField.HOST -> noteHost(bytes, from, to);
      case KnownField.CONTENT_LENGTH -> noteLength(bytes, from, to);
      case KnownField.CONNECTION -> {
        asksToClose |= Syntax.listContains(bytes, from, to, "close");
        asksToKeepAlive |= http10 && Syntax.listContains(bytes, from, to, "keep-alive");
      }
      default -> {}
    }
  }

  private void noteHost(byte[] bytes, int from, int to) {
    if (status == 0 && has(KnownField.HOST)) {
      throw new HttpException(400, "there is more than one Host header");
    }
    if (status == 0 && Syntax.skipHost(bytes, from, to) < to) {
      throw new HttpException(
          400, "Host " + Syntax.quote(bytes, from, to) + " is not a host and port");
    }
  }

  private void noteLength(byte[] bytes, int from, int to) {
    long value = 0;
    int at = from;
    for (; at < to && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
      value = value * 10 + (bytes[at] - '0');
    }
    if (at == from || at < to || to - from > MAX_LENGTH_DIGITS) {
      throw new HttpException(
          400,
          "Content-Length " + Syntax.quote(bytes, from, to) + " is not a number of 1 to 18 digits");
    }
    if (has(KnownField.CONTENT_LENGTH) && value != length) {
      throw new HttpException(400, "Content-Length is both " + length + " and " + value);
    }
    length = value;
  }

  void endTrailers(Fields all) {
    fields = all;
  }

  void endRequest(Fields all) {
    fields = all;
    if (!http10 && !has(KnownField.HOST)) {
      throw new HttpException(400, "an HTTP/1.1 request needs a Host header");
    }
    if (has(KnownField.TRANSFER_ENCODING)) {
      useChunks();
    }
    if (expectsContinue()
        && !fields.tokens("Expect").stream().allMatch("100-continue"::equalsIgnoreCase)) {
      throw new HttpException(417, "the only Expect that is supported is 100-continue");
    }
  }

  void endResponse(Fields all) {
    fields = all;
    if (!Status.allowsBody(status)) {
      length = 0;
    } else if (has(KnownField.TRANSFER_ENCODING)) {
      useChunks();
    } else if (!has(KnownField.CONTENT_LENGTH)) {
      length = UNTIL_CLOSE;
    }
  }

  /** RFC 9112, 6.1 and 6.3: any doubt about where the body ends is an error. */
  private void useChunks() {
    if (has(KnownField.CONTENT_LENGTH)) {
      throw new HttpException(400, "Content-Length and Transfer-Encoding cannot be used together");
    }
    if (http10) {
      throw new HttpException(400, "HTTP/1.0 has no Transfer-Encoding");
    }
    List<String> codings = fields.tokens("Transfer-Encoding");
    if (codings.size() != 1 || !codings.getFirst().equalsIgnoreCase("chunked")) {
      boolean framed =
          codings.stream().filter("chunked"::equalsIgnoreCase).count() == 1
              && codings.getLast().equalsIgnoreCase("chunked");
      throw new HttpException(
          framed ? 501 : 400,
          "Transfer-Encoding %s is not supported: use chunked alone"
              .formatted(Syntax.quote(String.join(", ", codings))));
    }
    length = CHUNKED;
  }

  private boolean has(int field) {
    return (known & field) != 0;
  }
}
