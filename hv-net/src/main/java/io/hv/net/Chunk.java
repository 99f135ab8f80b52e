package io.hv.net;

import org.jspecify.annotations.Nullable;

/** A range of an array that waits to be read or written, and a link in an {@link Outbox}. */
sealed class Chunk permits FileChunk {
  private static final int OWN_BYTES = 32;

  final byte[] bytes;
  final boolean pooled;
  private boolean shared;
  int start;
  int end;
  @Nullable Chunk next;

  Chunk(byte[] bytes, boolean pooled) {
    this.bytes = bytes;
    this.pooled = pooled;
  }

  /** Returns a full chunk over an array that nobody will change. */
  static Chunk of(byte[] bytes) {
    Chunk chunk = new Chunk(bytes, false);
    chunk.end = bytes.length;
    return chunk;
  }

  /** The same for an array that many connections send. */
  static Chunk shared(byte[] bytes) {
    Chunk chunk = of(bytes);
    chunk.shared = true;
    return chunk;
  }

  /** Returns how much heap dropping it would free. */
  int heldBytes() {
    return OWN_BYTES + (shared ? 0 : bytes.length);
  }

  int size() {
    return end - start;
  }

  int room() {
    return bytes.length - end;
  }

  void append(byte[] source, int offset, int count) {
    System.arraycopy(source, offset, bytes, end, count);
    end += count;
  }

  /** Returns what it counts for against the high-water mark and the output limit. */
  int weight() {
    return size();
  }
}
