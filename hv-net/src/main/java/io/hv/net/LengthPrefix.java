package io.hv.net;

import io.hv.net.framing.FrameLimit;
import java.net.ProtocolException;

/**
 * Frames that say how long they are, from {@link Framing#lengthPrefix} or {@link
 * Framing#varintPrefix}. It is immutable: each setting returns a new framing.
 *
 * <pre>
 *   frame     | offset bytes | length field | as many bytes as the field says, plus adjustment |
 *   payload   | offset bytes |              | ...                                              |
 * </pre>
 *
 * <p>The payload is the frame without its length field, in both directions.
 */
public final class LengthPrefix implements Framing {
  /** The width of a field that has no fixed one. */
  private static final int VARINT = 0;

  /** Enough for any int. */
  private static final int MAX_VARINT_BYTES = 5;

  /** The bit of each byte of a varint that says whether another follows. */
  private static final long VARINT_CONTINUES = 0x8080808080808080L;

  private final int width;
  private final boolean littleEndian;
  private final int offset;
  private final int adjustment;
  private final FrameLimit limit;

  private LengthPrefix(
      int width, boolean littleEndian, int offset, int adjustment, FrameLimit limit) {
    this.width = width;
    this.littleEndian = littleEndian;
    this.offset = offset;
    this.adjustment = adjustment;
    this.limit = limit;
  }

  static LengthPrefix ofWidth(int width) {
    if (width < 1 || (width > Integer.BYTES && width != Long.BYTES)) {
      throw new IllegalArgumentException("a length field has 1, 2, 3, 4 or 8 bytes, not " + width);
    }
    return new LengthPrefix(width, false, 0, 0, new FrameLimit(FrameLimit.BINARY_DEFAULT));
  }

  static LengthPrefix ofVarint() {
    return new LengthPrefix(VARINT, true, 0, 0, new FrameLimit(FrameLimit.BINARY_DEFAULT));
  }

  /** Sets the longest payload. 1 MiB by default. */
  public LengthPrefix max(int bytes) {
    return new LengthPrefix(width, littleEndian, offset, adjustment, new FrameLimit(bytes));
  }

  /** Puts the field's lowest byte first, as a varint's always is. */
  public LengthPrefix littleEndian() {
    return new LengthPrefix(width, true, offset, adjustment, limit);
  }

  /** Sets how many bytes, such as a message type, come before the field and are not counted. */
  public LengthPrefix offset(int bytes) {
    return new LengthPrefix(width, littleEndian, within("offset", bytes, 0), adjustment, limit);
  }

  /**
   * Sets what to add to the field's value to get the number of bytes that follow it: -4 for a field
   * of four bytes that counts itself, or 2 if it leaves out a checksum of two.
   */
  public LengthPrefix adjustment(int bytes) {
    int checked = within("adjustment", bytes, -FrameLimit.CEILING);
    return new LengthPrefix(width, littleEndian, offset, checked, limit);
  }

  private static int within(String name, int bytes, int least) {
    if (bytes < least || bytes > FrameLimit.CEILING) {
      throw new IllegalArgumentException(
          "the %s must be from %s to %s, but is %s"
              .formatted(name, least, FrameLimit.CEILING, bytes));
    }
    return bytes;
  }

  @Override
  public int frameLength(Buffer in, int seen) throws ProtocolException {
    int fieldBytes = fieldBytes(in);
    if (fieldBytes > MAX_VARINT_BYTES && width == VARINT) {
      throw new ProtocolException("a varint length runs past " + MAX_VARINT_BYTES + " bytes");
    }
    if (in.readableBytes() < offset + fieldBytes) {
      return UNKNOWN;
    }
    long value = readField(in, fieldBytes);
    if (value < 0 || value > (long) limit.bytes() - offset - adjustment) {
      throw limit.exceededBy("a frame whose length field says " + Long.toUnsignedString(value));
    }
    if (value + adjustment < 0) {
      throw new ProtocolException(
          "a length field says " + value + ", but the least possible is " + -adjustment);
    }
    return offset + fieldBytes + (int) value + adjustment;
  }

  /** Returns the field's width, or for a varint that is not whole, the least that it can be. */
  private int fieldBytes(Buffer in) {
    if (width != VARINT) {
      return width;
    }
    int arrived = Math.min(in.readableBytes() - offset, MAX_VARINT_BYTES);
    int continued = 0;
    while (continued < arrived && in.peekByte(offset + continued) < 0) {
      continued++;
    }
    return continued + 1;
  }

  private long readField(Buffer in, int fieldBytes) {
    long value = swapIfLittleEndian(in.peekNumber(offset, fieldBytes), fieldBytes);
    return width == VARINT ? Long.compress(value, ~VARINT_CONTINUES) : value;
  }

  private long swapIfLittleEndian(long number, int bytes) {
    return littleEndian ? Long.reverseBytes(number) >>> (Long.SIZE - bytes * Byte.SIZE) : number;
  }

  @Override
  public void unwrap(Buffer frame) {
    frame.cut(offset, fieldBytes(frame));
  }

  @Override
  public void wrap(Buffer payload, Buffer out) {
    int size = limit.measure(payload);
    int least = offset + Math.max(0, adjustment);
    if (size < least) {
      throw new IllegalArgumentException(
          "this framing's payloads have at least " + least + " bytes, but this has " + size);
    }
    long value = (long) size - offset - adjustment;
    long field = width == VARINT ? Long.expand(value, ~VARINT_CONTINUES) : value;
    int needed = Long.BYTES - (Long.numberOfLeadingZeros(field | 1) >>> 3);
    int fieldBytes = width == VARINT ? needed : width;
    if (needed > fieldBytes) {
      throw new IllegalArgumentException(
          "a length of " + value + " does not fit in a " + width + "-byte field; use a wider one");
    }
    if (width == VARINT) {
      field |= VARINT_CONTINUES & ((1L << ((fieldBytes - 1) * Byte.SIZE)) - 1);
    }
    if (offset > 0) {
      out.writeBytes(payload.array(), payload.take(offset), offset);
    }
    out.writeNumber(swapIfLittleEndian(field, fieldBytes), fieldBytes);
    out.writeBytes(payload);
  }
}
