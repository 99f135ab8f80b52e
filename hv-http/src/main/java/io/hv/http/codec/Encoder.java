package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages into a scratch array that all the connections of one loop share.
 *
 * <p>Bytes gather for one {@link Sink} at a time, and go to it when the array is full, on {@link
 * #flush}, or when the encoder turns {@link #to} another. So a batch of pipelined replies is one
 * write, and a handler that answers some other connection in the middle of it mixes nothing up.
 */
public final class Encoder {
  /** Where encoded bytes go. */
  public interface Sink {
    /** Takes bytes that are valid during the call, and does not call the encoder. */
    void write(byte[] bytes, int offset, int length);
  }

  private static final int SCRATCH_BYTES = 32 * 1024;
  private static final int MAX_DIGITS = 19;
  private static final byte[] CONTENT_LENGTH = ascii("Content-Length: ");
  private static final byte[] CHUNKED = ascii("Transfer-Encoding: chunked\r\n");
  private static final byte[] CLOSE = ascii("Connection: close\r\n");
  private static final byte[] KEEP_ALIVE = ascii("Connection: keep-alive\r\n");
  private static final byte[] LAST_CHUNK = ascii("0\r\n\r\n");

  private final byte[] scratch = new byte[SCRATCH_BYTES];
  private final byte[] @Nullable [] statusLines = new byte[Status.MAX + 1][];
  private @Nullable Sink sink;
  private int size;

  /** Directs what follows to {@code next}. */
  @SuppressWarnings("ReferenceEquality") // A sink is a place, not a value.
  public Encoder to(Sink next) {
    if (sink != next) {
      flush();
      sink = next;
    }
    return this;
  }

  /** Hands over what has gathered and lets go of the sink. */
  public void flush() {
    drain();
    sink = null;
  }

  public void statusLine(int status) {
    byte[] line = statusLines[status];
    if (line == null) {
      // Not +, whose first use would add milliseconds to the first reply.
      StringBuilder text = new StringBuilder("HTTP/1.1 ").append(status).append(' ');
      line = ascii(text.append(Status.reason(status)).append("\r\n").toString());
      statusLines[status] = line;
    }
    bytes(line);
  }

  /** Writes a request line, for a target that holds no space or control character. */
  public void requestLine(String method, String target) {
    bytes(ascii(method + " " + target + " HTTP/1.1\r\n"));
  }

  /** Writes fields, but not those that frame a body: only {@link #framing} can get them right. */
  public void fields(Fields fields) {
    boolean framed = fields.has(KnownField.CONTENT_LENGTH | KnownField.TRANSFER_ENCODING);
    bytes((framed ? fields.without("Content-Length").without("Transfer-Encoding") : fields).lines);
  }

  /** Writes {@code date}, a Date field, unless {@code written} had one. */
  public void dateUnlessIn(Fields written, Fields date) {
    if (!written.has(KnownField.DATE)) {
      bytes(date.lines);
    }
  }

  /** Passes on the length that {@code fields} give for a body that is left out, as for HEAD. */
  public boolean lengthFrom(Fields fields) {
    boolean given = fields.has(KnownField.CONTENT_LENGTH);
    if (given) {
      bytes(fields.without(name -> !name.equalsIgnoreCase("Content-Length")).lines);
    }
    return given;
  }

  /** Writes the field for a length, {@link Head#CHUNKED} or {@link Head#UNTIL_CLOSE}. */
  public void framing(long length) {
    if (length >= 0) {
      bytes(CONTENT_LENGTH);
      reserve(MAX_DIGITS);
      decimal(length);
      endLine();
    } else if (length == Head.CHUNKED) {
      bytes(CHUNKED);
    }
  }

  public void connection(boolean keepAlive) {
    bytes(keepAlive ? KEEP_ALIVE : CLOSE);
  }

  /** Writes CR LF, which after the last field ends the head. */
  public void endLine() {
    reserve(2);
    scratch[size++] = '\r';
    scratch[size++] = '\n';
  }

  public void bytes(byte[] bytes) {
    if (bytes.length > SCRATCH_BYTES - size) {
      bytes(ByteBuffer.wrap(bytes));
    } else {
      System.arraycopy(bytes, 0, scratch, size, bytes.length);
      size += bytes.length;
    }
  }

  /** Writes what remains of {@code data}, and leaves its position alone. */
  public void bytes(ByteBuffer data) {
    if (data.hasArray() && data.remaining() >= SCRATCH_BYTES && sink != null) {
      drain();
      sink.write(data.array(), data.arrayOffset() + data.position(), data.remaining());
      return;
    }
    for (int at = data.position(), count; at < data.limit(); at += count) {
      reserve(1);
      count = Math.min(data.limit() - at, SCRATCH_BYTES - size);
      data.get(at, scratch, size, count);
      size += count;
    }
  }

  /** Writes a chunk, or nothing if there is no data, since an empty chunk would end the body. */
  public void chunk(ByteBuffer data) {
    if (data.hasRemaining()) {
      reserve(MAX_DIGITS);
      hexadecimal(data.remaining());
      endLine();
      bytes(data);
      endLine();
    }
  }

  public void lastChunk() {
    bytes(LAST_CHUNK);
  }

  // One method for both bases would divide by a variable, which is several times slower.
  private void decimal(long number) {
    if (number >= 10) {
      decimal(number / 10);
    }
    scratch[size++] = (byte) ('0' + number % 10);
  }

  private void hexadecimal(int number) {
    if (number >= 16) {
      hexadecimal(number >>> 4);
    }
    scratch[size++] = (byte) Character.forDigit(number & 15, 16);
  }

  private void reserve(int count) {
    if (count > SCRATCH_BYTES - size) {
      drain();
    }
  }

  private void drain() {
    int count = size;
    size = 0;
    if (count > 0 && sink != null) {
      sink.write(scratch, 0, count);
    }
  }

  private static byte[] ascii(String text) {
    return text.getBytes(ISO_8859_1);
  }
}
