package io.hv.http.content;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

/**
 * File names in any script. With no locale, as in most containers and services, the JDK takes names
 * to be ASCII and refuses all others. There they are taken as UTF-8 and passed through {@code file}
 * URIs, whose escapes the JDK maps to bytes.
 */
final class FileNames {
  private static final boolean NO_LOCALE =
      Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"), UTF_8).equals(US_ASCII);

  private FileNames() {}

  /** Throws {@link IllegalArgumentException} for a name that no file can have. */
  static Path resolve(Path folder, String name) {
    if (jdkCopes(folder, name)) {
      return folder.resolve(name);
    }
    String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(UTF_8));
    return folder.resolve(Path.of(URI.create("file:///" + escaped)).getFileName());
  }

  static String nameOf(Path entry) {
    String name = entry.getFileName().toString();
    return jdkCopes(entry, name) ? name : List.of(entry.toUri().getPath().split("/")).getLast();
  }

  private static boolean jdkCopes(Path path, String name) {
    return !NO_LOCALE
        || name.chars().allMatch(c -> c < 0x80)
        || !path.getFileSystem().equals(FileSystems.getDefault());
  }
}
