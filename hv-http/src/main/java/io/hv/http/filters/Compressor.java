package io.hv.http.filters;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.zip.GZIPOutputStream;

/** The JDK's gzip, from buffers to arrays. It holds native memory until it is closed. */
final class Compressor implements AutoCloseable {
  private interface Step {
    void run() throws IOException;
  }

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final GZIPOutputStream gzip;

  Compressor() {
    try {
      gzip = new GZIPOutputStream(output, 8192, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns enough for the reader to get all of {@code data} back. */
  byte[] flush(ByteBuffer data) {
    return write(data, gzip::flush);
  }

  /** Returns all that is left once {@code data}, the last, is added. */
  byte[] finish(ByteBuffer data) {
    return write(data, gzip::finish);
  }

  @Override
  public void close() {
    write(ByteBuffer.allocate(0), gzip::close);
  }

  private byte[] write(ByteBuffer data, Step then) {
    try {
      Channels.newChannel(gzip).write(data);
      then.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = output.toByteArray();
    output.reset();
    return bytes;
  }
}
