package io.hv.examples;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static tools.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * A to-do list in a JSON file. It stands where a database would: a change blocks until it is on the
 * disk, so it must not be made on a loop. Any thread may read; changes must come one at a time.
 */
final class TodoStore {
  static final JsonMapper JSON = JsonMapper.builder().enable(FAIL_ON_UNKNOWN_PROPERTIES).build();

  record Item(long id, String title, boolean done) {}

  /** The last id is kept so that a deleted item's is never given again. */
  record Contents(long lastId, List<Item> items) {
    Contents {
      items = List.copyOf(Objects.requireNonNull(items, "it has no items"));
    }
  }

  private final Path file;
  private volatile Contents contents = new Contents(0, List.of());

  TodoStore(Path file) throws IOException {
    this.file = file;
    try {
      if (Files.exists(file)) {
        contents = Objects.requireNonNullElse(JSON.readValue(file, Contents.class), contents);
      } else {
        commit(contents);
      }
    } catch (JacksonException e) {
      throw new IOException(file + " is not a to-do list: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": name a file in a writable folder", e);
    }
  }

  List<Item> all() {
    return contents.items;
  }

  Optional<Item> find(long id) {
    return all().stream().filter(item -> item.id == id).findFirst();
  }

  long nextId() {
    return contents.lastId + 1;
  }

  /** Adds an item, or replaces the one with its id. */
  void save(Item item) throws IOException {
    Stream<Item> items = Stream.concat(allBut(item.id), Stream.of(item));
    long lastId = Math.max(contents.lastId, item.id);
    commit(new Contents(lastId, items.sorted(Comparator.comparingLong(Item::id)).toList()));
  }

  void delete(long id) throws IOException {
    commit(new Contents(contents.lastId, allBut(id).toList()));
  }

  private Stream<Item> allBut(long id) {
    return all().stream().filter(item -> item.id != id);
  }

  /** A crash leaves the old list or the new one, and a failure changes nothing. */
  private void commit(Contents next) throws IOException {
    Path draft = Path.of(file + ".new");
    Files.write(draft, JSON.writeValueAsBytes(next), CREATE, TRUNCATE_EXISTING, SYNC);
    Files.move(draft, file, ATOMIC_MOVE);
    contents = next;
  }
}
