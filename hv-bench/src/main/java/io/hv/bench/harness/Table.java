package io.hv.bench.harness;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * Rows that are printed together.
 *
 * @param round how long a round lasts unless the user says otherwise
 */
public record Table(String name, String title, Duration round, List<Heat> heats) {

  /**
   * Cuts the tables down to the named rows and contenders. An empty list selects all.
   *
   * @throws IllegalArgumentException if a name or a contender selects nothing
   */
  public static List<Table> select(List<Table> tables, List<String> names, List<String> only) {
    for (String name : names) {
      if (narrow(tables, List.of(name), List.of()).isEmpty()) {
        throw new IllegalArgumentException("no table or row is called '" + name + "'; see --list");
      }
    }
    for (String contender : only) {
      if (narrow(tables, names, List.of(contender)).isEmpty()) {
        throw new IllegalArgumentException(
            "'" + contender + "' runs in none of the chosen rows; see --list");
      }
    }
    return narrow(tables, names, only);
  }

  private static List<Table> narrow(List<Table> tables, List<String> names, List<String> only) {
    return tables.stream()
        .map(table -> table.narrow(names, only))
        .filter(table -> !table.heats.isEmpty())
        .toList();
  }

  private Table narrow(List<String> names, List<String> only) {
    Predicate<Row> wanted = row -> chosen(names, name) || chosen(names, row.name());
    List<Heat> kept =
        heats.stream()
            .map(heat -> heat.narrow(contender -> chosen(only, contender.name()), wanted))
            .filter(heat -> !heat.contenders().isEmpty() && !heat.rows().isEmpty())
            .toList();
    return new Table(name, title, round, kept);
  }

  /** Matches whole words from the start: "echo-1k" takes "echo-1k-x1", and "echo-1" does not. */
  private static boolean chosen(List<String> choices, String name) {
    return choices.isEmpty()
        || choices.stream()
            .anyMatch(
                choice -> (name + "-").startsWith(choice.strip().toLowerCase(Locale.ROOT) + "-"));
  }
}
