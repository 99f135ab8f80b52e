package io.hv.http.storm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The bytes of one stream or body: a stretch of a fixed random text, so that a reader can check any
 * piece at any offset. They are letters, which every framing can carry.
 */
record Content(int start, int length) {
  static final int MAX_LENGTH = 300_000;
  private static final byte[] TEXT = new byte[2 * MAX_LENGTH];

  static {
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < TEXT.length; i++) {
      TEXT[i] = (byte) random.nextInt('a', 'z' + 1);
    }
  }

  /** Holds the text, so that a content is also a range of a file. */
  private static final Path FILE = save();

  static Content random(Dice dice, int maxLength) {
    int length = dice.oneIn(2) ? dice.size(maxLength) : dice.between(0, maxLength);
    return new Content(dice.between(0, MAX_LENGTH), length);
  }

  byte[] bytes() {
    return bytes(0, length);
  }

  byte[] bytes(int offset, int count) {
    return Arrays.copyOfRange(TEXT, start + offset, start + offset + count);
  }

  boolean hasAt(int offset, byte[] piece) {
    int from = start + offset;
    return offset + piece.length <= length
        && Arrays.equals(TEXT, from, from + piece.length, piece, 0, piece.length);
  }

  boolean is(byte[] whole) {
    return whole.length == length && hasAt(0, whole);
  }

  /** Returns a size for the piece at {@code offset}, which makes some ten pieces in all. */
  int nextPiece(Dice dice, int offset) {
    int size = dice.oneIn(2) ? dice.size(length) : dice.between(0, length / 3);
    return Math.min(length - offset, 1 + size);
  }

  /** Opens the file in which this begins at {@link #start}. */
  static FileChannel openFile() {
    try {
      return FileChannel.open(FILE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path save() {
    try {
      Path file = Files.createTempFile("hv-storm", ".txt");
      file.toFile().deleteOnExit();
      return Files.write(file, TEXT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
