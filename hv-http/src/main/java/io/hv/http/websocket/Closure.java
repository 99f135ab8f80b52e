package io.hv.http.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;

/** Why a socket closes: the content of a close frame (RFC 6455, 5.5.1 and 7.4). */
record Closure(int code, String reason) {
  static boolean maySend(int code) {
    return (code >= 1000 && code <= 1003)
        || (code >= 1007 && code <= 1014)
        || (code >= 3000 && code <= 4999);
  }

  static Closure decode(byte[] bytes, int from, int to) {
    if (from == to) {
      return new Closure(WebSocket.NO_CODE, "");
    }
    if (to - from == 1) {
      throw new Violation(WebSocket.PROTOCOL_ERROR, "a close frame has half a code");
    }
    int code = (char) Frames.CHAR.get(bytes, from);
    if (!maySend(code)) {
      throw new Violation(WebSocket.PROTOCOL_ERROR, "the close code " + code + " may not be sent");
    }
    return new Closure(code, FrameReader.text(bytes, from + 2, to));
  }

  byte[] encode() {
    if (code == WebSocket.NO_CODE) {
      return new byte[0];
    }
    ByteBuffer payload = ByteBuffer.allocate(Frames.MAX_SHORT_BYTES).putShort((short) code);
    // The encoder stops before the first character that does not fit.
    UTF_8.newEncoder().encode(CharBuffer.wrap(reason), payload, true);
    return Arrays.copyOf(payload.array(), payload.position());
  }
}
