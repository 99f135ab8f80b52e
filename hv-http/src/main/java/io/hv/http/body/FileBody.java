package io.hv.http.body;

import io.hv.http.Body;
import io.hv.loop.EventLoop;
import io.hv.net.OpenFile;
import io.hv.net.TcpConnection;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Part of an open file. The first reader takes the file, and closes it. */
public final class FileBody implements Body {
  /** All of a file, and when it had last been changed. */
  public record Opened(FileBody whole, Instant lastModified) {}

  private sealed interface Source {
    int read(ByteBuffer into, long position) throws IOException;

    void close();
  }

  private record Channel(FileChannel file) implements Source {
    @Override
    public int read(ByteBuffer into, long position) throws IOException {
      return file.read(into, position);
    }

    @Override
    public void close() {
      try {
        file.close();
      } catch (IOException e) {
        // It was only read, so nothing is lost.
      }
    }
  }

  /** The system can send this by itself. */
  private record Sendable(OpenFile file) implements Source {
    @Override
    public int read(ByteBuffer into, long position) throws IOException {
      return file.read(into, position);
    }

    @Override
    public void close() {
      file.close();
    }
  }

  private static final int SMALL_BYTES = 16 * 1024;

  private final Source source;
  private final long position;
  private final long count;
  private final AtomicBoolean taken = new AtomicBoolean();

  private FileBody(Source source, long position, long count) {
    this.source = source;
    this.position = position;
    this.count = count;
  }

  public static FileBody of(FileChannel file, long position, long count) {
    return new FileBody(new Channel(file), position, count);
  }

  /** Opens a regular file, so that the system can send it if there is a loop. */
  public static Opened open(@Nullable EventLoop loop, Path path) throws IOException {
    if (loop != null) {
      OpenFile file = OpenFile.open(loop, path);
      return new Opened(new FileBody(new Sendable(file), 0, file.size()), file.lastModified());
    }
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new FileSystemException(path.toString(), null, "not a regular file");
    }
    return new Opened(
        of(FileChannel.open(path), 0, attributes.size()),
        attributes.lastModifiedTime().toInstant());
  }

  /** Returns part of this, to be used in its place. */
  public FileBody slice(long offset, long length) {
    return new FileBody(source, position + offset, length);
  }

  @Override
  public OptionalLong length() {
    return OptionalLong.of(count);
  }

  public boolean isTaken() {
    return taken.get();
  }

  /** Returns whether copying it is cheaper than a system call and a packet apart from its head. */
  public boolean isSmall() {
    return count <= SMALL_BYTES;
  }

  /** Takes a small one into memory, on the caller's thread. */
  public BytesBody readAll() throws IOException {
    if (taken.getAndSet(true)) {
      throw Demand.alreadyRead();
    }
    try {
      return new BytesBody(read(position, (int) count).array());
    } finally {
      source.close();
    }
  }

  /** Sends it behind what the connection has been given, without passing it through the heap. */
  public CompletableFuture<Void> sendTo(TcpConnection connection) {
    if (taken.getAndSet(true)) {
      return CompletableFuture.failedFuture(Demand.alreadyRead());
    }
    return switch (source) {
      case Channel(FileChannel file) -> connection.sendFile(file, position, count);
      case Sendable(OpenFile file) -> connection.sendFile(file, position, count);
    };
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    if (taken.getAndSet(true)) {
      Demand.refuse(subscriber, Demand.alreadyRead());
      return;
    }
    EventLoop loop = Loops.current();
    Slices.publish(
        subscriber,
        count,
        (offset, size) -> Loops.offload(loop, () -> read(position + offset, size)),
        source::close);
  }

  private ByteBuffer read(long from, int size) throws IOException {
    ByteBuffer slice = ByteBuffer.allocate(size);
    while (slice.hasRemaining()) {
      if (source.read(slice, from + slice.position()) < 0) {
        throw new EOFException("the file ends before byte " + (position + count));
      }
    }
    return slice.flip();
  }

  @Override
  public void discard() {
    if (!taken.getAndSet(true)) {
      source.close();
    }
  }
}
