package io.hv.loop.host;

import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.FileHandle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.time.Instant;

/** A file of the JDK's that survives use by a thread whose interrupt flag is set. */
public final class JdkFile implements FileHandle {
  private final ChannelFile file;

  private JdkFile(ChannelFile file) {
    this.file = file;
  }

  /** Keeps the contract of {@link io.hv.loop.driver.Driver#openFile}. */
  public static JdkFile open(Path path) throws IOException {
    try (var _ = InterruptFlag.setAside()) {
      return new JdkFile(ChannelFile.open(path));
    }
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public Instant lastModified() {
    return file.lastModified();
  }

  @Override
  public int read(ByteBuffer into, long position) throws IOException {
    try (var _ = InterruptFlag.setAside()) {
      return file.read(into, position);
    }
  }

  /** Keeps the contract of {@link io.hv.loop.driver.Socket#sendFile}. */
  public long transferTo(WritableByteChannel target, long position, long count) throws IOException {
    try (var _ = InterruptFlag.setAside()) {
      long sent = file.channel().transferTo(position, count, target);
      return sent == 0 && count > 0 && position >= file.channel().size() ? -1 : sent;
    }
  }

  @Override
  public void close() {
    file.close();
  }
}
