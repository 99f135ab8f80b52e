package io.hv.http.routing;

import io.hv.http.codec.Percent;
import io.hv.http.codec.Syntax;
import io.hv.http.codec.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A route's path: segments that are each literal or {@code {name}}, and may end in {@code *}. */
public final class PathPattern {
  static final String WILDCARD = "*";

  /** A target that a pattern has matched. Its parameters are cut out when they are asked for. */
  public record Match(PathPattern pattern, String target) {
    public String param(String name) {
      int index = pattern.indexOf(name);
      int pathEnd = Target.pathEnd(target);
      int start = Target.pathStart(target) + 1;
      for (int i = 0; i < index; i++) {
        start = segmentEnd(target, start, pathEnd) + 1;
      }
      int end = name.equals(WILDCARD) ? pathEnd : segmentEnd(target, start, pathEnd);
      return Percent.decodePath(target.substring(Math.min(start, end), end));
    }
  }

  private final String text;
  private final List<String> segments;

  /** The name of each segment that is not literal; for the others, the empty string. */
  private final List<String> names;

  private final boolean hasParams;

  /** Throws IllegalArgumentException if the text is not a pattern. */
  public PathPattern(String text) {
    this.text = text;
    if (!text.startsWith("/")) {
      throw invalid(text, "start it with /");
    }
    if (text.contains("?")) {
      throw invalid(text, "leave out the query, and read it with request.query");
    }
    segments = List.of(text.substring(1).split("/", -1));
    names = segments.stream().map(segment -> nameIn(text, segment)).toList();
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (seen.contains(WILDCARD)) {
        throw invalid(text, "* can only come last");
      }
      if (!name.isEmpty() && !seen.add(name)) {
        throw invalid(text, "it has {" + name + "} twice");
      }
    }
    hasParams = !seen.isEmpty();
  }

  private static String nameIn(String text, String segment) {
    boolean braced = segment.length() > 2 && segment.startsWith("{") && segment.endsWith("}");
    String inner = braced ? segment.substring(1, segment.length() - 1) : segment;
    if (segment.equals(WILDCARD)) {
      return WILDCARD;
    }
    if (inner.contains("{") || inner.contains("}") || inner.contains(WILDCARD)) {
      throw invalid(text, "{name} and * must each be a whole segment");
    }
    return braced ? inner : "";
  }

  private static IllegalArgumentException invalid(String text, String remedy) {
    return new IllegalArgumentException(
        "the route " + Syntax.quote(text) + " is not valid: " + remedy);
  }

  /** Returns where the segment that starts at {@code from} ends. */
  static int segmentEnd(String target, int from, int pathEnd) {
    int slash = target.indexOf('/', from);
    return slash < 0 ? pathEnd : Math.min(slash, pathEnd);
  }

  /** Returns this as it is seen from the root when its router is mounted on {@code prefix}. */
  public PathPattern under(String prefix) {
    return prefix.isEmpty() ? this : new PathPattern(prefix + text);
  }

  public boolean hasParams() {
    return hasParams;
  }

  /** Returns text that is equal for two patterns exactly if they match the same paths. */
  public String shape() {
    return segments.stream()
        .map(segment -> segment.startsWith("{") ? "{}" : Percent.decodePath(segment))
        .collect(Collectors.joining("/"));
  }

  List<String> segments() {
    return segments;
  }

  private int indexOf(String name) {
    int index = name.isEmpty() ? -1 : names.indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException("the route " + text + " has no {" + name + "}");
    }
    return index;
  }

  @Override
  public String toString() {
    return text;
  }
}
