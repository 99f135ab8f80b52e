package io.hv.loop.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;

/** A file opened through the JDK, which survives use by a thread whose interrupt flag is set. */
public record ChannelFile(FileChannel channel, long size, Instant lastModified)
    implements FileHandle {

  /** Keeps the contract of {@link Driver#openFile}. */
  public static ChannelFile open(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    FileChannel channel = FileChannel.open(path);
    try (var _ = InterruptFlag.setAside()) {
      return new ChannelFile(channel, channel.size(), attributes.lastModifiedTime().toInstant());
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public int read(ByteBuffer into, long position) throws IOException {
    try (var _ = InterruptFlag.setAside()) {
      return channel.read(into, position);
    }
  }

  /** Keeps the contract of {@link Socket#sendFile}. */
  public long transferTo(WritableByteChannel target, long position, long count) throws IOException {
    try (var _ = InterruptFlag.setAside()) {
      long sent = channel.transferTo(position, count, target);
      return sent == 0 && count > 0 && position >= channel.size() ? -1 : sent;
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
