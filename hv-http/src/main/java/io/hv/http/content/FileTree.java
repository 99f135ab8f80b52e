package io.hv.http.content;

import io.hv.http.Request;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where static files come from. Safe on any thread. */
public interface FileTree {
  /** What a path leads to. */
  sealed interface Entry {}

  /** A regular file. */
  non-sealed interface File extends Entry {
    Content open(Request request) throws IOException;
  }

  /** A folder. */
  non-sealed interface Directory extends Entry {
    /**
     * Returns up to {@code limit} names that can be served, a folder's with a slash. It may block.
     */
    List<String> list(int limit) throws IOException;
  }

  /** Follows names that {@link #arePublic} from the top, and returns null if they lead nowhere. */
  @Nullable Entry find(List<String> names);

  /** Returns whether each is the name of one entry, on any system, and is not hidden. */
  static boolean arePublic(Iterable<?> names) {
    for (Object each : names) {
      String name = each.toString();
      if ((name.startsWith(".") && !name.equals(".well-known")) || name.contains("\\")) {
        return false;
      }
    }
    return true;
  }

  static List<String> child(List<String> names, String name) {
    return Stream.concat(names.stream(), Stream.of(name)).toList();
  }
}
