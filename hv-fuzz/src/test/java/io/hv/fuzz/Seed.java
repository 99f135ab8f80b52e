package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * An input written with one character for each byte. A part between « and » may be repeated, which
 * gives inputs of the same shape at any size.
 */
record Seed(String text) {
  byte[] bytes() {
    return repeated(1);
  }

  boolean grows() {
    return text.contains("«");
  }

  byte[] grownTo(int bytes) {
    return repeated(bytes / (repeated(1).length - repeated(0).length));
  }

  private byte[] repeated(int times) {
    String[] pieces = text.split("[«»]", -1);
    for (int i = 1; i < pieces.length; i += 2) {
      pieces[i] = pieces[i].repeat(times);
    }
    return String.join("", pieces).getBytes(ISO_8859_1);
  }

  /** Shows bytes as the inside of a Java string, ready for a test. */
  static String show(byte[] bytes) {
    StringBuilder shown = new StringBuilder();
    for (byte b : bytes) {
      shown.append(
          switch (b) {
            case '\r' -> "\\r";
            case '\n' -> "\\n";
            case '"', '\\' -> "\\" + (char) b;
            default -> b < ' ' || b == 0x7f ? "\\%03o".formatted(b & 0xff) : "" + (char) b;
          });
    }
    return shown.toString();
  }
}
