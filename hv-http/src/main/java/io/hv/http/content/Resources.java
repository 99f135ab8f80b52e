package io.hv.http.content;

import io.hv.http.Body;
import io.hv.http.body.BytesBody;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of resources, held in memory. */
public final class Resources implements FileTree {
  private final Map<List<String>, Entry> entries = new HashMap<>();

  private Resources(Path member) throws IOException {
    load(
        Files.isDirectory(member) ? member : Objects.requireNonNull(member.getParent()), List.of());
  }

  /** Reads the folder that holds {@code member}. */
  public static Resources around(URL member) {
    try {
      if (!(member.openConnection() instanceof JarURLConnection entry)) {
        return new Resources(Path.of(member.toURI()));
      }
      try (FileSystem jar = FileSystems.newFileSystem(Path.of(entry.getJarFileURL().toURI()))) {
        return new Resources(jar.getPath("/" + entry.getEntryName()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the resources around " + member + ": " + e, e);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(member + " is not the URL of a resource", e);
    }
  }

  private void load(Path folder, List<String> names) throws IOException {
    List<String> shown = new ArrayList<>();
    try (Stream<Path> children = Files.list(folder)) {
      for (Path child : children.toList()) {
        String name = FileNames.nameOf(child);
        // A resource may lie among the program's code, which is not for the public.
        if (name.endsWith(".class") || !FileTree.arePublic(List.of(name))) {
          continue;
        }
        if (Files.isDirectory(child)) {
          load(child, FileTree.child(names, name));
          shown.add(name + "/");
        } else {
          Content content = inMemory(Files.readAllBytes(child));
          entries.put(FileTree.child(names, name), (File) _ -> content);
          shown.add(name);
        }
      }
    }
    entries.put(names, (Directory) limit -> shown.stream().limit(limit).toList());
  }

  /** Reproducible builds give every version the same date, so only the bytes tell them apart. */
  private static Content inMemory(byte[] bytes) {
    Body whole = new BytesBody(bytes);
    return new Content(
        bytes.length,
        "\"" + UUID.nameUUIDFromBytes(bytes) + "\"",
        null,
        (position, count) ->
            count == bytes.length
                ? whole
                : new BytesBody(
                    Arrays.copyOfRange(bytes, (int) position, (int) (position + count))));
  }

  @Override
  public @Nullable Entry find(List<String> names) {
    return entries.get(names);
  }
}
