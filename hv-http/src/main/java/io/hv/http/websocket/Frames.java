package io.hv.http.websocket;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a frame (RFC 6455, 5.2), and the writing of one.
 *
 * <pre>
 *   FIN RSV RSV RSV opcode:4 | MASKED length:7 | length:16 or 64, if longer | key:32, if masked
 * </pre>
 */
public final class Frames {
  public static final int TEXT = 1;
  public static final int BINARY = 2;
  static final int CONTINUATION = 0;
  static final int CLOSE = 8;
  static final int PING = 9;
  static final int PONG = 10;

  static final int FIN = 0x80;
  static final int RESERVED = 0x70;
  static final int OPCODE = 0x0f;
  static final int MASKED = 0x80;
  static final int LENGTH = 0x7f;

  /** The longest payload whose length fits in the second byte, and so of any control frame. */
  static final int MAX_SHORT_BYTES = 125;

  static final int LENGTH_IN_16_BITS = 126;
  static final int LENGTH_IN_64_BITS = 127;

  static final VarHandle CHAR = view(char[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle LONG = view(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle KEY = view(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle WORD = view(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Frames() {}

  private static VarHandle view(Class<?> type, ByteOrder order) {
    return MethodHandles.byteArrayViewVarHandle(type, order);
  }

  /** Returns a whole frame, which is masked if there is a source of keys. */
  public static byte[] encode(int opcode, byte[] payload, @Nullable RandomGenerator keys) {
    int length = payload.length;
    int lengthCode = lengthCode(length);
    int start = headerBytes(lengthCode, keys != null);
    byte[] frame = new byte[start + length];
    System.arraycopy(payload, 0, frame, start, length);
    frame[0] = (byte) (FIN | opcode);
    frame[1] = (byte) (keys == null ? lengthCode : lengthCode | MASKED);
    if (lengthCode == LENGTH_IN_16_BITS) {
      CHAR.set(frame, 2, (char) length);
    } else if (lengthCode == LENGTH_IN_64_BITS) {
      LONG.set(frame, 2, (long) length);
    }
    if (keys != null) {
      KEY.set(frame, start - Integer.BYTES, keys.nextInt());
      toggleMask(frame, start, frame.length);
    }
    return frame;
  }

  /** Returns the seven bits that stand for a length in its shortest form. */
  static int lengthCode(long length) {
    if (length <= MAX_SHORT_BYTES) {
      return (int) length;
    }
    return length <= Character.MAX_VALUE ? LENGTH_IN_16_BITS : LENGTH_IN_64_BITS;
  }

  static int headerBytes(int lengthCode, boolean masked) {
    int unmasked = lengthCode <= MAX_SHORT_BYTES ? 2 : lengthCode == LENGTH_IN_16_BITS ? 4 : 10;
    return masked ? unmasked + Integer.BYTES : unmasked;
  }

  /** Masks or unmasks a payload in place, with the key that lies just before it. */
  static void toggleMask(byte[] bytes, int from, int to) {
    long key = Integer.toUnsignedLong((int) KEY.get(bytes, from - Integer.BYTES));
    key |= key << Integer.SIZE;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      WORD.set(bytes, at, (long) WORD.get(bytes, at) ^ key);
    }
    for (; at < to; at++, key >>>= Byte.SIZE) {
      bytes[at] ^= (byte) key;
    }
  }
}
