package io.hv.http;

import io.hv.http.codec.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * The header fields of a message, in order. Immutable, so safe on any thread.
 *
 * <p>Names match in any case and keep the case they were given. Values are UTF-8, and are read
 * without the blanks round them. Each look-up or change takes time in proportion to the whole.
 */
public sealed interface Headers permits Fields {
  /**
   * Makes headers from a name, its value, the next name and so on.
   *
   * @throws IllegalArgumentException if the last value is missing, or as for {@link #plus}
   */
  static Headers of(String... namesAndValues) {
    if (namesAndValues.length % 2 != 0) {
      throw new IllegalArgumentException(
          "the header " + namesAndValues[namesAndValues.length - 1] + " has no value");
    }
    return Fields.of(namesAndValues);
  }

  /** Returns the value of the first field with this name. */
  Optional<String> get(String name);

  /** Returns the value of each field with this name. */
  List<String> all(String name);

  /** Returns whether there is a field with this name. */
  boolean contains(String name);

  /**
   * Returns the items of a list such as {@code Connection: keep-alive, Upgrade}, over all the
   * fields with this name. It splits at every comma, so it does not suit dates or quoted strings.
   */
  default List<String> tokens(String name) {
    return all(name).stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(String::trim)
        .filter(token -> !token.isEmpty())
        .toList();
  }

  /** Returns whether {@link #tokens} has {@code token}, in any case. */
  boolean hasToken(String name, String token);

  /** Passes each name and value to {@code action}. */
  void forEach(BiConsumer<String, String> action);

  /**
   * Adds a field, keeping any others of that name.
   *
   * @throws IllegalArgumentException if the name is not a token, or the value has CR, LF or any
   *     other control character but tab
   */
  Headers plus(String name, String value);

  /** Sets a field in place of any others of that name. Throws as {@link #plus} does. */
  default Headers with(String name, String value) {
    return without(name).plus(name, value);
  }

  /** Removes every field with this name. */
  Headers without(String name);

  /** Removes every field whose name, in the case that it was given, passes the test. */
  Headers without(Predicate<String> names);
}
