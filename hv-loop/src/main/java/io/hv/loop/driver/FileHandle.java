package io.hv.loop.driver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;

/** A regular file, open for reading. It belongs to no loop, but to one thread at a time. */
public interface FileHandle extends AutoCloseable {
  /** Returns its length in bytes when it was opened. */
  long size();

  /** Returns when it had last been changed when it was opened. */
  Instant lastModified();

  /** Reads into a driver's I/O buffer, and returns the count or -1 at the end of the file. */
  int read(ByteBuffer into, long position) throws IOException;

  /** Frees the descriptor. Closing again does nothing. */
  @Override
  void close();
}
