package io.hv.http.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.WebSocket;
import io.hv.net.Buffer;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns frames into whole messages and control events, at either end of a connection.
 *
 * <p>It takes a frame only once that is whole, and unmasks it where it lies. A header is judged as
 * soon as it is in, so a length that is merely claimed costs nothing.
 */
final class FrameReader {
  /** What a frame can complete. */
  interface Events {
    void onText(String text);

    void onBinary(byte[] bytes);

    void onPing(byte[] payload);

    void onCloseFrame(Closure closure);
  }

  private static final char REPLACEMENT = 0xfffd;

  private final boolean masked;
  private final int maxMessageBytes;

  /** The message so far, between its first fragment and its last. */
  private @Nullable Buffer fragments;

  private boolean isText;

  FrameReader(boolean masked, int maxMessageBytes) {
    this.masked = masked;
    this.maxMessageBytes = maxMessageBytes;
  }

  /**
   * Reads the frame at {@code from}, and returns its end, or {@code from} if it is not whole.
   *
   * @throws Violation after which the reader is of no further use
   */
  int read(byte[] bytes, int from, int to, Events events) {
    if (to - from < 2) {
      return from;
    }
    int first = bytes[from];
    int lengthCode = bytes[from + 1] & Frames.LENGTH;
    checkKind(first, bytes[from + 1]);
    int start = from + Frames.headerBytes(lengthCode, masked);
    if (start > to) {
      return from;
    }
    int opcode = first & Frames.OPCODE;
    int length = length(opcode, lengthCode, bytes, from + 2);
    if (length > to - start) {
      return from;
    }
    int end = start + length;
    if (masked) {
      Frames.toggleMask(bytes, start, end);
    }
    switch (opcode) {
      case Frames.CLOSE -> events.onCloseFrame(Closure.decode(bytes, start, end));
      case Frames.PING -> events.onPing(Arrays.copyOfRange(bytes, start, end));
      case Frames.PONG -> {}
      default -> readData(first, bytes, start, end, events);
    }
    return end;
  }

  /** Returns the size of the message so far. */
  int fragmentBytes() {
    return fragments == null ? 0 : fragments.readableBytes();
  }

  /** Frees the message so far, after which the reader is of no further use. */
  void dropFragments() {
    fragments = null;
  }

  private void checkKind(int first, int second) {
    if ((first & Frames.RESERVED) != 0) {
      throw malformed("a frame has a reserved bit set, but no extension was agreed");
    }
    if (((second & Frames.MASKED) != 0) != masked) {
      throw malformed(masked ? "a client must mask its frames" : "a server must not mask frames");
    }
    int opcode = first & Frames.OPCODE;
    switch (opcode) {
      case Frames.TEXT, Frames.BINARY -> {
        if (fragments != null) {
          throw malformed("a message began before the last one had ended");
        }
      }
      case Frames.CONTINUATION -> {
        if (fragments == null) {
          throw malformed("a continuation frame has no message to continue");
        }
      }
      case Frames.CLOSE, Frames.PING, Frames.PONG -> {
        if ((first & Frames.FIN) == 0 || (second & Frames.LENGTH) > Frames.MAX_SHORT_BYTES) {
          throw malformed("a control frame must be whole and at most 125 bytes");
        }
      }
      default -> throw malformed("the opcode " + opcode + " is reserved");
    }
  }

  private int length(int opcode, int lengthCode, byte[] bytes, int at) {
    long length =
        switch (lengthCode) {
          case Frames.LENGTH_IN_16_BITS -> (char) Frames.CHAR.get(bytes, at);
          case Frames.LENGTH_IN_64_BITS -> (long) Frames.LONG.get(bytes, at);
          default -> lengthCode;
        };
    if (length < 0 || Frames.lengthCode(length) != lengthCode) {
      throw malformed("the length " + length + " is negative or not in its shortest form");
    }
    if (opcode < Frames.CLOSE && length > maxMessageBytes - fragmentBytes()) {
      throw new Violation(
          WebSocket.TOO_BIG, "a message is longer than " + maxMessageBytes + " bytes");
    }
    return (int) length;
  }

  private void readData(int first, byte[] bytes, int from, int to, Events events) {
    boolean last = (first & Frames.FIN) != 0;
    if (fragments == null) {
      isText = (first & Frames.OPCODE) == Frames.TEXT;
      if (last) {
        deliver(bytes, from, to, events);
        return;
      }
      fragments = Buffer.create();
    }
    fragments.writeBytes(bytes, from, to - from);
    if (last) {
      byte[] whole = fragments.readBytes();
      fragments = null;
      deliver(whole, 0, whole.length, events);
    }
  }

  private void deliver(byte[] bytes, int from, int to, Events events) {
    if (isText) {
      events.onText(text(bytes, from, to));
    } else {
      events.onBinary(Arrays.copyOfRange(bytes, from, to));
    }
  }

  static String text(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, UTF_8);
    // Each malformed byte becomes U+FFFD, so only text with one needs the slower, strict decoder.
    if (text.indexOf(REPLACEMENT) >= 0) {
      try {
        UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
      } catch (CharacterCodingException e) {
        throw new Violation(WebSocket.INVALID_DATA, "text is not valid UTF-8");
      }
    }
    return text;
  }

  private static Violation malformed(String reason) {
    return new Violation(WebSocket.PROTOCOL_ERROR, reason);
  }
}
