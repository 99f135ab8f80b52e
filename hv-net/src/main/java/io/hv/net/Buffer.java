package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue of bytes: reads consume from its front and writes append to its end. Offsets count from
 * the front. Reading more than there is throws {@link IndexOutOfBoundsException} and consumes
 * nothing.
 *
 * <p>The buffer that a handler receives is a read-only view of the loop's memory. It throws {@link
 * IllegalStateException} outside that callback and on other threads; {@link #copy} keeps its bytes.
 * Any other buffer is an ordinary object for one thread at a time. Nothing needs to be released.
 */
public final class Buffer {
  /** Reads straight from a buffer's array, for codecs in which every nanosecond counts. */
  @FunctionalInterface
  public interface Parser {
    /**
     * Reads {@code bytes} from {@code from} up to {@code to}. It must not keep the array, or touch
     * it outside that range.
     *
     * @return the index of the first byte that it leaves unread
     */
    int parse(byte[] bytes, int from, int to);
  }

  private final boolean isView;
  private @Nullable Thread borrower;
  private byte[] bytes;
  private boolean ownsArray;
  private int start;
  private int end;

  private Buffer(byte[] bytes, boolean isView) {
    this.bytes = bytes;
    this.isView = isView;
    end = bytes.length;
  }

  /** Returns an empty buffer that grows as it is written to. */
  public static Buffer create() {
    return wrap(Bytes.NONE);
  }

  /** Returns a buffer whose content is that array, which it neither copies nor changes. */
  public static Buffer wrap(byte[] bytes) {
    return new Buffer(bytes, false);
  }

  /** Returns a view that is of no use until it is lent. */
  static Buffer view() {
    return new Buffer(Bytes.NONE, true);
  }

  /** Returns how many bytes are left to read. */
  public int readableBytes() {
    checkAccess();
    return end - start;
  }

  /** Returns whether nothing is left to read. */
  public boolean isEmpty() {
    return readableBytes() == 0;
  }

  /** Drops bytes from the front. */
  public Buffer skip(int count) {
    take(count);
    return this;
  }

  /** Drops bytes from the end, so that {@code length} are left. */
  public Buffer truncate(int length) {
    end = locate(0, length) + length;
    if (!isView && !ownsArray) {
      // Later writes must not land in an array that was wrapped.
      moveTo(new byte[length]);
    }
    return this;
  }

  /** Returns an independent buffer with the unread bytes, consuming nothing. */
  public Buffer copy() {
    checkAccess();
    return wrap(Arrays.copyOfRange(bytes, start, end));
  }

  /** Returns the offset of the first such byte, or -1. */
  public int indexOf(byte value) {
    return indexOf(value, 0);
  }

  /** Returns the offset of the first such byte at {@code from} or after, or -1. */
  public int indexOf(byte value, int from) {
    return offsetOf(Bytes.indexOf(bytes, locate(from, 0), end, value));
  }

  /** Returns the offset of the first such sequence that starts at {@code from} or after, or -1. */
  public int indexOf(byte[] sequence, int from) {
    return offsetOf(Bytes.indexOf(bytes, locate(from, 0), end, sequence));
  }

  /** Returns the byte at an offset, without consuming it. */
  public byte peekByte(int offset) {
    return bytes[locate(offset, 1)];
  }

  /** Consumes a byte. */
  public byte readByte() {
    return bytes[take(1)];
  }

  /** Returns the big-endian short at an offset, without consuming it. */
  public short peekShort(int offset) {
    return (short) Bytes.SHORT.get(bytes, locate(offset, Short.BYTES));
  }

  /** Returns the little-endian short at an offset, without consuming it. */
  public short peekShortLE(int offset) {
    return Short.reverseBytes(peekShort(offset));
  }

  /** Consumes a big-endian short. */
  public short readShort() {
    return (short) Bytes.SHORT.get(bytes, take(Short.BYTES));
  }

  /** Consumes a little-endian short. */
  public short readShortLE() {
    return Short.reverseBytes(readShort());
  }

  /** Returns the big-endian int at an offset, without consuming it. */
  public int peekInt(int offset) {
    return (int) Bytes.INT.get(bytes, locate(offset, Integer.BYTES));
  }

  /** Returns the little-endian int at an offset, without consuming it. */
  public int peekIntLE(int offset) {
    return Integer.reverseBytes(peekInt(offset));
  }

  /** Consumes a big-endian int. */
  public int readInt() {
    return (int) Bytes.INT.get(bytes, take(Integer.BYTES));
  }

  /** Consumes a little-endian int. */
  public int readIntLE() {
    return Integer.reverseBytes(readInt());
  }

  /** Returns the big-endian long at an offset, without consuming it. */
  public long peekLong(int offset) {
    return (long) Bytes.LONG.get(bytes, locate(offset, Long.BYTES));
  }

  /** Returns the little-endian long at an offset, without consuming it. */
  public long peekLongLE(int offset) {
    return Long.reverseBytes(peekLong(offset));
  }

  /** Consumes a big-endian long. */
  public long readLong() {
    return (long) Bytes.LONG.get(bytes, take(Long.BYTES));
  }

  /** Consumes a little-endian long. */
  public long readLongLE() {
    return Long.reverseBytes(readLong());
  }

  /** Consumes everything, into a new array. */
  public byte[] readBytes() {
    return readBytes(readableBytes());
  }

  /** Consumes bytes into a new array. */
  public byte[] readBytes(int count) {
    int from = take(count);
    return Arrays.copyOfRange(bytes, from, from + count);
  }

  /** Consumes exactly {@code count} bytes into an array. */
  public void readBytes(byte[] into, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, into.length);
    System.arraycopy(bytes, take(count), into, offset, count);
  }

  /** Consumes as many bytes as there are and as fit, and returns their number. */
  public int readBytes(ByteBuffer into) {
    int count = Math.min(readableBytes(), into.remaining());
    into.put(bytes, start, count);
    start += count;
    return count;
  }

  /** Consumes everything, as UTF-8. A read can end inside a character; a frame does not. */
  public String readString() {
    return readString(readableBytes());
  }

  /** Consumes {@code count} bytes as UTF-8, with U+FFFD for any that are malformed. */
  public String readString(int count) {
    return readString(count, UTF_8);
  }

  /** Consumes {@code count} bytes as text. */
  public String readString(int count, Charset charset) {
    return new String(bytes, take(count), count, charset);
  }

  /** Shows the unread bytes to a parser, and consumes as far as it says. */
  public void parse(Parser parser) {
    checkAccess();
    int reached = parser.parse(bytes, start, end);
    take(reached - start);
  }

  /** Appends the low 8 bits. */
  public Buffer writeByte(int value) {
    int at = extend(1);
    bytes[at] = (byte) value;
    return this;
  }

  /** Appends the low 16 bits, big-endian. */
  public Buffer writeShort(int value) {
    int at = extend(Short.BYTES);
    Bytes.SHORT.set(bytes, at, (short) value);
    return this;
  }

  /** Appends the low 16 bits, little-endian. */
  public Buffer writeShortLE(int value) {
    return writeShort(Short.reverseBytes((short) value));
  }

  /** Appends an int, big-endian. */
  public Buffer writeInt(int value) {
    int at = extend(Integer.BYTES);
    Bytes.INT.set(bytes, at, value);
    return this;
  }

  /** Appends an int, little-endian. */
  public Buffer writeIntLE(int value) {
    return writeInt(Integer.reverseBytes(value));
  }

  /** Appends a long, big-endian. */
  public Buffer writeLong(long value) {
    int at = extend(Long.BYTES);
    Bytes.LONG.set(bytes, at, value);
    return this;
  }

  /** Appends a long, little-endian. */
  public Buffer writeLongLE(long value) {
    return writeLong(Long.reverseBytes(value));
  }

  /** Appends an array. */
  public Buffer writeBytes(byte[] source) {
    return writeBytes(source, 0, source.length);
  }

  /** Appends part of an array. */
  public Buffer writeBytes(byte[] source, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, source.length);
    int at = extend(count);
    System.arraycopy(source, offset, bytes, at, count);
    return this;
  }

  /** Consumes all that remains of a byte buffer, and appends it. */
  public Buffer writeBytes(ByteBuffer source) {
    int at = extend(source.remaining());
    source.get(bytes, at, end - at);
    return this;
  }

  /** Consumes all of another buffer, and appends it. */
  public Buffer writeBytes(Buffer source) {
    int count = source.readableBytes();
    return writeBytes(source.bytes, source.take(count), count);
  }

  /** Appends text as UTF-8. */
  public Buffer writeString(String text) {
    return writeBytes(text.getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return "Buffer[" + (end - start) + " bytes]";
  }

  /** Points this view at a range, for the calling thread. */
  @SuppressWarnings("ReferenceEquality")
  Buffer lend(byte[] array, int from, int to) {
    // Storing a reference costs a collector barrier, and a run of frames shares these.
    if (bytes != array) {
      bytes = array;
      borrower = Thread.currentThread();
    }
    start = from;
    end = to;
    return this;
  }

  /** Makes this view useless until it is next lent. */
  void recall() {
    bytes = Bytes.NONE;
    borrower = null;
  }

  /** Empties a buffer from {@link #create}, and has it write into an array while that has room. */
  @SuppressWarnings("ReferenceEquality")
  Buffer over(byte[] array, int from) {
    if (bytes != array) {
      bytes = array;
    }
    ownsArray = false;
    start = from;
    end = from;
    return this;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean startsAt(byte[] array, int from) {
    return bytes == array && start == from;
  }

  /** Drops bytes from the middle, by moving up the few that lie before them. */
  void cut(int offset, int count) {
    locate(offset, count);
    if (offset > 0) {
      if (!isView) {
        // An array that was wrapped must not change.
        moveTo(new byte[end - start]);
      }
      System.arraycopy(bytes, start, bytes, start + count, offset);
    }
    start += count;
  }

  byte[] array() {
    return bytes;
  }

  int start() {
    return start;
  }

  /** Consumes bytes, and returns where they lie in the array. */
  int take(int count) {
    int from = locate(0, count);
    start = from + count;
    return from;
  }

  /** Reads an unsigned big-endian number of one to eight bytes. */
  long peekNumber(int offset, int count) {
    return switch (count) {
      case 2 -> Short.toUnsignedLong(peekShort(offset));
      case 4 -> Integer.toUnsignedLong(peekInt(offset));
      default -> {
        long number = 0;
        for (int at = locate(offset, count), to = at + count; at < to; at++) {
          number = number << Byte.SIZE | Byte.toUnsignedLong(bytes[at]);
        }
        yield number;
      }
    };
  }

  /** Writes the low one to eight bytes of a number, big-endian. */
  void writeNumber(long number, int count) {
    writeLong(number << (Long.SIZE - count * Byte.SIZE));
    end -= Long.BYTES - count;
  }

  private int locate(int offset, int count) {
    return start + Objects.checkFromIndexSize(offset, count, readableBytes());
  }

  private int offsetOf(int index) {
    return index < 0 ? -1 : index - start;
  }

  /** Makes room at the end, perhaps in a new array, and returns where it begins. */
  private int extend(int count) {
    if (isView) {
      throw new IllegalStateException("a received Buffer is read-only; write to its copy()");
    }
    if (count > bytes.length - end) {
      int needed = Math.addExact(end - start, count);
      moveTo(new byte[Math.max(needed, Math.clamp(2L * (end - start), 64, 1 << 30))]);
    }
    end += count;
    return end - count;
  }

  private void moveTo(byte[] array) {
    System.arraycopy(bytes, start, array, 0, end - start);
    bytes = array;
    ownsArray = true;
    end -= start;
    start = 0;
  }

  private void checkAccess() {
    if (isView && borrower != Thread.currentThread()) {
      throw new IllegalStateException(
          "a received Buffer is valid only inside its callback, on its loop; copy() it to keep it");
    }
  }
}
