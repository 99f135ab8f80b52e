package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.FileHandle;
import java.io.IOException;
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

  /** Closes a file that is not going to be sent. */
  @Override
  public void close() {
    handle.close();
  }
}
