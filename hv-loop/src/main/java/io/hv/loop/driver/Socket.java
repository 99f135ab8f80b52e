package io.hv.loop.driver;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;

/**
 * One end of a byte stream. A buffer given to it is always the driver's {@link Driver#ioBuffer},
 * used from its position to its limit; the position moves on by the count returned.
 */
public interface Socket extends Channel {
  /** Completes a connect once the socket is writable, or throws why it failed. */
  void finishConnect() throws IOException;

  /** Returns how many bytes it read: 0 if none are there yet, -1 at the end of input. */
  int read(ByteBuffer into) throws IOException;

  /** Returns how many bytes the system took, which is 0 if it has no room. */
  int write(ByteBuffer from) throws IOException;

  /**
   * Sends part of a file that this kind of driver opened, without copying it where the system can.
   * It may overwrite the I/O buffer. A fast peer can keep it going for the whole count, so a caller
   * bounds that to keep its turn short.
   *
   * @return how many bytes the system took: 0 if it has no room, -1 if the file ends at {@code
   *     position} or before
   */
  long sendFile(FileHandle file, long position, long count) throws IOException;

  /** Ends the output after what was written. */
  void shutdownOutput() throws IOException;

  /** Closes so that a TCP peer sees a reset, and drops what the system has not yet sent. */
  void reset();

  /** Returns the peer's address, also once it is closed. */
  SocketAddress remoteAddress();
}
