package io.hv.net;

import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One loop's spare byte arrays, in powers of two. Connections borrow them only while bytes wait, so
 * an idle one holds none and a busy one allocates none.
 */
final class ArrayPool {
  private static final int SMALLEST_BITS = 8;
  private static final int LARGEST_BITS = 21;

  /** With a loop for each core, the spares of all come to a sixteenth of the heap at most. */
  private static final long MAX_SPARE_BYTES =
      Math.min(
          8 << 20,
          Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors());

  private final List<ArrayDeque<Chunk>> spares =
      IntStream.rangeClosed(0, LARGEST_BITS).mapToObj(_ -> new ArrayDeque<Chunk>(0)).toList();
  private int spareBytes;

  /** Returns an empty chunk with room for at least that many bytes, up to a gibibyte. */
  Chunk take(int capacity) {
    int bits = Math.max(SMALLEST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(capacity - 1));
    Chunk spare = bits <= LARGEST_BITS ? spares.get(bits).pollLast() : null;
    if (spare == null) {
      return new Chunk(new byte[1 << bits], bits <= LARGEST_BITS);
    }
    spareBytes -= spare.bytes.length;
    return spare;
  }

  void give(Chunk chunk) {
    if (chunk.pooled && spareBytes + chunk.bytes.length <= MAX_SPARE_BYTES) {
      chunk.start = 0;
      chunk.end = 0;
      chunk.next = null;
      spareBytes += chunk.bytes.length;
      spares.get(Integer.numberOfTrailingZeros(chunk.bytes.length)).addLast(chunk);
    }
  }
}
