package io.hv.http.routing;

import io.hv.http.codec.Percent;
import org.jspecify.annotations.Nullable;

/** A hash table from a literal segment to its subtree, searched without making a substring. */
final class SegmentTable {
  private record Entry(String segment, RouteTree tree) {}

  /** Open addressing. The length is a power of two, and at least half of it is empty. */
  private @Nullable Entry[] entries = new Entry[2];

  private int size;

  /** Returns the subtree of a decoded segment, making it if need be. */
  RouteTree add(String segment) {
    Entry entry = entries[slot(segment)];
    if (entry != null) {
      return entry.tree;
    }
    if (++size * 2 > entries.length) {
      @Nullable Entry[] old = entries;
      entries = new Entry[old.length * 2];
      for (Entry kept : old) {
        if (kept != null) {
          entries[slot(kept.segment)] = kept;
        }
      }
    }
    RouteTree tree = new RouteTree();
    entries[slot(segment)] = new Entry(segment, tree);
    return tree;
  }

  /** Returns the subtree of a segment of a target, which is not yet decoded. */
  @Nullable RouteTree find(String target, int from, int to) {
    int hash = 0;
    boolean encoded = false;
    for (int at = from; at < to; at++) {
      char c = target.charAt(at);
      hash = 31 * hash + c;
      encoded |= c == '%';
    }
    Entry entry =
        entries[
            encoded
                ? slot(Percent.decodePath(target.substring(from, to)))
                : slot(hash, target, from, to - from)];
    return entry == null ? null : entry.tree;
  }

  private int slot(String segment) {
    return slot(segment.hashCode(), segment, 0, segment.length());
  }

  /** Finds the slot that holds the text, or else the empty one where it belongs. */
  private int slot(int hash, String text, int from, int length) {
    int mask = entries.length - 1;
    // Names such as item1, item2 hash to neighbours; the multiplication spreads them.
    for (int slot = (hash * 0x9e3779b9) >>> Integer.numberOfLeadingZeros(mask); ; slot++) {
      Entry entry = entries[slot & mask];
      if (entry == null
          || (entry.segment.length() == length && text.startsWith(entry.segment, from))) {
        return slot & mask;
      }
    }
  }
}
