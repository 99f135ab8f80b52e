package io.hv.http.content;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hv.http.HttpException;
import io.hv.http.Request;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder on disk, out of which no link leads. */
public final class Folder implements FileTree {
  /** Not resolved, so that it may be a link that a deployment moves. */
  private final Path root;

  public Folder(Path root) {
    if (!Files.isDirectory(root)) {
      throw new IllegalArgumentException("cannot serve " + root + ": there is no such folder");
    }
    this.root = root.toAbsolutePath();
  }

  @Override
  public @Nullable Entry find(List<String> names) {
    try {
      return walk(names);
    } catch (IOException | IllegalArgumentException unreachable) {
      return null;
    }
  }

  /** Takes one system call for each name, where toRealPath takes one for each from the top. */
  private @Nullable Entry walk(List<String> names) throws IOException {
    Path path = root;
    BasicFileAttributes found = null;
    for (String name : names) {
      Path parent = path;
      path = FileNames.resolve(parent, name);
      if (!parent.equals(path.getParent())) {
        return null; // On Windows, a name can hold a drive.
      }
      found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
      // A Windows junction is "other".
      if (found.isSymbolicLink() || found.isOther()) {
        path = path.toRealPath();
        Path top = root.toRealPath();
        if (!path.startsWith(top) || !FileTree.arePublic(top.relativize(path))) {
          return null;
        }
        found = Files.readAttributes(path, BasicFileAttributes.class);
      }
    }
    Path end = path;
    if (found == null || found.isDirectory()) {
      return (Directory) limit -> list(end, names, limit);
    }
    return found.isRegularFile() ? (File) request -> open(request, end) : null;
  }

  private static Content open(Request request, Path path) throws IOException {
    try {
      return Content.open(request, path);
    } catch (NoSuchFileException justDeleted) {
      throw new HttpException(404, "Not Found");
    } catch (AccessDeniedException e) {
      throw unreadable();
    }
  }

  private List<String> list(Path folder, List<String> names, int limit) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .map(FileNames::nameOf)
          .filter(name -> FileTree.arePublic(List.of(name)))
          .<String>mapMulti(
              (name, shown) -> {
                Entry entry = find(FileTree.child(names, name));
                if (entry != null) {
                  shown.accept(entry instanceof Directory ? name + "/" : name);
                }
              })
          .limit(limit)
          .toList();
    } catch (AccessDeniedException e) {
      throw unreadable();
    }
  }

  private static HttpException unreadable() {
    return new HttpException(403, "Forbidden: the server has no permission to read this");
  }
}
