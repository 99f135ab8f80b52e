package io.hv.examples.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A fenced block of Java in a Markdown page, whose code starts on {@code firstLine}. */
record Block(String page, long firstLine, String code) {
  private static final Pattern FENCED =
      Pattern.compile("(?ms)^[ \\t]*```java[ \\t]*\\R(.*?)(?:^[ \\t]*```|\\z)");

  static List<Block> in(String page, String markdown) {
    List<Block> blocks = new ArrayList<>();
    for (Matcher fence = FENCED.matcher(markdown); fence.find(); ) {
      long linesBefore = markdown.substring(0, fence.start(1)).lines().count();
      blocks.add(new Block(page, linesBefore + 1, fence.group(1)));
    }
    return blocks;
  }
}
