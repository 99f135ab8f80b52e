package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.hv.loop.driver.FileHandle;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Instant;

/** A file with a descriptor that sendfile(2) can use. Its facts come from that same descriptor. */
final class NativeFile implements FileHandle {
  /** The encoding that the JDK gives to file names. */
  static final Charset NAME_CHARSET =
      Charset.forName(System.getProperty("sun.jnu.encoding"), Charset.defaultCharset());

  private static final int CLOSED = -1;
  private static final int O_NOCTTY = 0x100;
  private static final int AT_EMPTY_PATH = 0x1000;
  private static final int STATX_TYPE_MTIME_SIZE = 0x1 | 0x40 | 0x200;
  private static final int S_IFMT = 0xF000;
  private static final int S_IFREG = 0x8000;

  // Offsets in struct statx, which unlike struct stat is the same on every architecture.
  private static final int MODE = 28;
  private static final int SIZE = 40;
  private static final int MTIME = 112;

  private final Path path;
  private final long size;
  private final Instant lastModified;
  private int fd;

  private NativeFile(Path path, int fd, MemorySegment statx) {
    this.path = path;
    this.fd = fd;
    this.size = statx.get(JAVA_LONG, SIZE);
    long seconds = statx.get(JAVA_LONG, MTIME);
    this.lastModified =
        Instant.ofEpochSecond(
            Math.clamp(seconds, Instant.MIN.getEpochSecond(), Instant.MAX.getEpochSecond() - 5),
            statx.get(JAVA_INT, MTIME + 8));
  }

  /** Returns false for a path inside an archive, and for one whose text has lost bytes. */
  static boolean canName(Path path) {
    return path.getFileSystem().equals(FileSystems.getDefault())
        && path.toString().indexOf(0xFFFD) < 0;
  }

  static NativeFile open(Path path) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      byte[] bytes = path.toString().getBytes(NAME_CHARSET);
      MemorySegment name = arena.allocate(bytes.length + 1L).copyFrom(MemorySegment.ofArray(bytes));
      long emptyName = name.address() + bytes.length;
      // Without NONBLOCK, opening a named pipe would wait for a writer.
      int fd = Errno.checkFile(Libc.open(name.address(), Libc.NONBLOCK | O_NOCTTY), path);
      try {
        MemorySegment statx = Scratch.get().struct();
        Errno.checkFile(
            Libc.statx(fd, emptyName, AT_EMPTY_PATH, STATX_TYPE_MTIME_SIZE, statx.address()), path);
        if ((statx.get(JAVA_SHORT, MODE) & S_IFMT) != S_IFREG) {
          throw new FileSystemException(path.toString(), null, "not a regular file");
        }
        return new NativeFile(path, fd, statx);
      } catch (IOException | RuntimeException e) {
        Libc.close(fd);
        throw e;
      }
    }
  }

  int fd() throws ClosedChannelException {
    if (fd == CLOSED) {
      throw new ClosedChannelException();
    }
    return fd;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public Instant lastModified() {
    return lastModified;
  }

  @Override
  public int read(ByteBuffer into, long position) throws IOException {
    MemorySegment room = MemorySegment.ofBuffer(into);
    if (!room.isNative() || room.isReadOnly() || !room.scope().isAlive()) {
      throw new IllegalArgumentException("a file is read into the ioBuffer() of an open driver");
    }
    int count = Errno.checkFile(Libc.pread(fd(), room.address(), into.remaining(), position), path);
    if (count == 0 && into.hasRemaining()) {
      return -1;
    }
    into.position(into.position() + count);
    return count;
  }

  @Override
  public void close() {
    if (fd != CLOSED) {
      int closing = fd;
      fd = CLOSED;
      Libc.close(closing);
    }
  }
}
