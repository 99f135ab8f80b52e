package io.hv.net;

import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A range of a file that waits in an {@link Outbox}. */
final class FileChunk extends Chunk {
  /** A file takes no memory, but a descriptor; this makes the output limit bound those too. */
  private static final int WEIGHT = 64 * 1024;

  private final FileHandle file;
  private final CompletableFuture<Void> sent;
  private long position;
  private long remaining;

  FileChunk(FileHandle file, long position, long count, CompletableFuture<Void> sent) {
    super(Bytes.NONE, false);
    this.file = file;
    this.position = position;
    this.remaining = count;
    this.sent = sent;
  }

  @Override
  int weight() {
    return WEIGHT;
  }

  boolean isSent() {
    return remaining == 0;
  }

  /** Returns how many bytes the socket took. */
  long sendTo(Socket socket, long maxBytes) throws IOException {
    long count = isSent() ? 0 : socket.sendFile(file, position, Math.min(remaining, maxBytes));
    if (count < 0) {
      throw new EOFException(
          "the file being sent ends at byte " + position + ", " + remaining + " bytes early");
    }
    position += count;
    remaining -= count;
    return count;
  }

  void finish(@Nullable Throwable failure) {
    try {
      file.close();
    } finally {
      if (failure == null) {
        sent.complete(null);
      } else {
        sent.completeExceptionally(failure);
      }
    }
  }
}
