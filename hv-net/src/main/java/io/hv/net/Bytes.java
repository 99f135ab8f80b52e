package io.hv.net;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Numbers and searches in byte arrays, a word at a time. */
final class Bytes {
  static final byte[] NONE = {};

  static final VarHandle SHORT = view(short[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle INT = view(int[].class, ByteOrder.BIG_ENDIAN);
  static final VarHandle LONG = view(long[].class, ByteOrder.BIG_ENDIAN);

  private static final VarHandle WORD = view(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;

  private Bytes() {}

  private static VarHandle view(Class<?> type, ByteOrder order) {
    return MethodHandles.byteArrayViewVarHandle(type, order);
  }

  /** Returns the first index of a value in a range, or -1. */
  static int indexOf(byte[] bytes, int from, int to, byte value) {
    long pattern = ONES * (value & 0xff);
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long difference = (long) WORD.get(bytes, at) ^ pattern;
      // The lowest bit that is set marks the first zero byte; those above it can be false.
      long zeros = (difference - ONES) & ~difference & (ONES << 7);
      if (zeros != 0) {
        return at + (Long.numberOfTrailingZeros(zeros) >>> 3);
      }
    }
    for (; at < to; at++) {
      if (bytes[at] == value) {
        return at;
      }
    }
    return -1;
  }

  /** Returns the first index at which a whole sequence lies in a range, or -1. */
  static int indexOf(byte[] bytes, int from, int to, byte[] sequence) {
    int length = sequence.length;
    if (length == 0) {
      return from;
    }
    int at = from - 1;
    do {
      at = indexOf(bytes, at + 1, to - length + 1, sequence[0]);
    } while (at >= 0 && !Arrays.equals(bytes, at, at + length, sequence, 0, length));
    return at;
  }
}
