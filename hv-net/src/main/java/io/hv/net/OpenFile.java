package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.FileHandle;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;

/**
 * A regular file that is open for {@link TcpConnection#sendFile(OpenFile, long, long)}. What is
 * checked here is what gets sent, even if the path is given to another file meanwhile.
 */
public final class OpenFile implements AutoCloseable {
  final FileHandle handle;

  private OpenFile(FileHandle handle) {
    this.handle = handle;
  }

  /** Opens a file, on any thread, for the connections of that loop or its group. */
  public static OpenFile open(EventLoop loop, Path path) throws IOException {
    return new OpenFile(loop.core().driver().openFile(path));
  }

  /** Returns its length in bytes when it was opened. */
  public long size() {
    return handle.size();
  }

  /** Returns when it had last been changed when it was opened. */
  public Instant lastModified() {
    return handle.lastModified();
  }

  /**
   * Reads in place of sending, on any thread, and returns the count or -1 at the end of the file.
   */
  public synchronized int read(ByteBuffer into, long position) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      ByteBuffer room = arena.allocate(into.remaining()).asByteBuffer();
      int count = handle.read(room, position);
      into.put(room.flip());
      return count;
    }
  }

  /** Closes a file that is not going to be sent. It waits for a read that is under way. */
  @Override
  public synchronized void close() {
    handle.close();
  }
}
