package io.hv.loop.host;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The file that a listener on a Unix domain socket has made. */
public final class SocketFile {
  private static final int S_IFMT = 0xF000;
  private static final int S_IFSOCK = 0xC000;

  private final Path path;
  private final @Nullable Object identity;

  private SocketFile(Path path) throws IOException {
    this.path = path;
    this.identity = attributes(path).fileKey();
  }

  /** Returns the file of an address that has just been bound, or null if its kind has none. */
  public static @Nullable SocketFile of(SocketAddress bound) throws IOException {
    return bound instanceof UnixDomainSocketAddress unix ? new SocketFile(unix.getPath()) : null;
  }

  /** Deletes it, unless another file has taken its name. Called while the socket is still open. */
  public void delete() {
    try {
      if (Objects.equals(identity, attributes(path).fileKey())) {
        Files.delete(path);
      }
    } catch (IOException _) {
      // It is gone already, or stays behind as a stale file that the next listener replaces.
    }
  }

  /** Deletes a socket file on which nobody listens, as a crash leaves it, and no other file. */
  static void deleteIfStale(UnixDomainSocketAddress address) throws IOException {
    Path path = address.getPath();
    if (Files.exists(path, NOFOLLOW_LINKS) && isSocket(path) && refuses(address)) {
      Files.deleteIfExists(path);
    }
  }

  private static boolean isSocket(Path path) throws IOException {
    if (!path.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      BasicFileAttributes attributes = attributes(path);
      return attributes.isOther() && !attributes.isDirectory();
    }
    return ((int) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS) & S_IFMT) == S_IFSOCK;
  }

  private static boolean refuses(UnixDomainSocketAddress address) {
    try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
      probe.configureBlocking(false);
      probe.connect(address);
      return false;
    } catch (IOException e) {
      // Any other failure, such as a full backlog, may come from a socket that is alive.
      return e instanceof ConnectException;
    }
  }

  private static BasicFileAttributes attributes(Path path) throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }
}
