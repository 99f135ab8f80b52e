package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.Headers;
import io.hv.net.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Headers kept as their lines, {@code name: value CR LF}, in one array that has been checked.
 * Receiving or sending them is one copy, and a string is made only for a value that is asked for.
 */
public final class Fields implements Headers {
  public static final Fields NONE = new Fields(new byte[0], 0, 0);

  final byte[] lines;
  private final int known;

  /** Has the {@link #bitOf} each name, so that setting a new one seldom reads the other lines. */
  private final long nameBits;

  /** For lines that were received: parsing does not stop to note their names. */
  Fields(byte[] lines, int known) {
    this(lines, known, ~0L);
  }

  private Fields(byte[] lines, int known, long nameBits) {
    this.lines = lines;
    this.known = known;
    this.nameBits = nameBits;
  }

  /**
   * Takes a name, its value, the next name and so on, and copies each line a fixed number of times.
   */
  public static Fields of(String... namesAndValues) {
    Buffer lines = Buffer.create();
    int known = 0;
    long nameBits = 0;
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Fields one = NONE.plus(namesAndValues[i], namesAndValues[i + 1]);
      lines.writeBytes(one.lines);
      known |= one.known;
      nameBits |= one.nameBits;
    }
    return new Fields(lines.readBytes(), known, nameBits);
  }

  boolean has(int knownFields) {
    return (known & knownFields) != 0;
  }

  /** Returns whether {@code Connection} lists {@code close}. */
  public boolean asksToClose() {
    return has(KnownField.CONNECTION) && hasToken("Connection", "close");
  }

  @Override
  public Optional<String> get(String name) {
    int line = find(name, 0);
    return line < 0 ? Optional.empty() : Optional.of(value(line + name.length()));
  }

  @Override
  public List<String> all(String name) {
    List<String> values = new ArrayList<>();
    for (int line = find(name, 0); line >= 0; line = find(name, next(line))) {
      values.add(value(line + name.length()));
    }
    return Collections.unmodifiableList(values);
  }

  @Override
  public boolean contains(String name) {
    return find(name, 0) >= 0;
  }

  @Override
  public boolean hasToken(String name, String token) {
    for (int line = find(name, 0); line >= 0; line = find(name, next(line))) {
      if (Syntax.listContains(lines, line + name.length() + 1, end(line), token)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void forEach(BiConsumer<String, String> action) {
    for (int line = 0; line < lines.length; line = next(line)) {
      int colon = colon(line);
      action.accept(text(line, colon), value(colon));
    }
  }

  @Override
  public Fields plus(String name, String value) {
    byte[] nameBytes = Syntax.requireToken("the header name", name).getBytes(UTF_8);
    byte[] valueBytes = value.getBytes(UTF_8);
    if (findLineEnd(valueBytes, 0, valueBytes.length) < valueBytes.length) {
      throw new IllegalArgumentException(
          "the value %s of %s has a line break or other control character: remove or encode it"
              .formatted(Syntax.quote(value), name));
    }
    int colon = lines.length + nameBytes.length;
    byte[] longer = Arrays.copyOf(lines, colon + valueBytes.length + 4);
    System.arraycopy(nameBytes, 0, longer, lines.length, nameBytes.length);
    longer[colon] = ':';
    longer[colon + 1] = ' ';
    System.arraycopy(valueBytes, 0, longer, colon + 2, valueBytes.length);
    longer[longer.length - 2] = '\r';
    longer[longer.length - 1] = '\n';
    return new Fields(
        longer, known | KnownField.of(nameBytes, 0, nameBytes.length), nameBits | bitOf(name));
  }

  @Override
  public Fields without(String name) {
    return contains(name) ? without(name::equalsIgnoreCase) : this;
  }

  @Override
  public Fields without(Predicate<String> names) {
    byte[] kept = new byte[lines.length];
    int length = 0;
    int keptKnown = 0;
    for (int line = 0, next; line < lines.length; line = next) {
      next = next(line);
      int colon = colon(line);
      if (!names.test(text(line, colon))) {
        System.arraycopy(lines, line, kept, length, next - line);
        length += next - line;
        keptKnown |= KnownField.of(lines, line, colon);
      }
    }
    return new Fields(Arrays.copyOf(kept, length), keptKnown, nameBits);
  }

  /** Finds the first byte that a field value cannot hold: in a good line, the CR at its end. */
  static int findLineEnd(byte[] bytes, int from, int to) {
    int at = Syntax.findControl(bytes, from, to);
    while (at < to && bytes[at] == '\t') {
      at = Syntax.findControl(bytes, at + 1, to);
    }
    return at;
  }

  /** Hashes the length and the last two characters, in any case, which is where names differ. */
  private static long bitOf(String name) {
    int hash = name.length();
    for (int at = Math.max(0, name.length() - 2); at < name.length(); at++) {
      hash = 11 * hash + (name.charAt(at) | 0x20);
    }
    return 1L << hash;
  }

  private int find(String name, int firstLine) {
    if ((nameBits & bitOf(name)) == 0) {
      return -1;
    }
    for (int line = firstLine; line < lines.length; line = next(line)) {
      int colon = line + name.length();
      if (colon < lines.length
          && lines[colon] == ':'
          && Syntax.equalsIgnoreCase(lines, line, colon, name)) {
        return line;
      }
    }
    return -1;
  }

  private int colon(int line) {
    return Syntax.skipToken(lines, line, lines.length);
  }

  private int end(int inLine) {
    return findLineEnd(lines, inLine, lines.length);
  }

  private int next(int line) {
    return end(line) + 2;
  }

  private String value(int colon) {
    int end = end(colon);
    int start = Syntax.skipBlanks(lines, colon + 1, end);
    return text(start, Syntax.trimBlanks(lines, start, end));
  }

  private String text(int from, int to) {
    return new String(lines, from, to - from, UTF_8);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Fields fields && Arrays.equals(lines, fields.lines);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(lines);
  }

  @Override
  public String toString() {
    return text(0, lines.length).replace("\r\n", "\n");
  }
}
