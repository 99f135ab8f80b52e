package io.hv.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.hv.net.Buffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** One way for an input to arrive in pieces. */
public final class Split {
  private static final int MARGIN_BYTES = 9;

  private final byte[] input;
  private final IntSupplier sizes;

  private Split(byte[] input, IntSupplier sizes) {
    this.input = input;
    this.sizes = sizes;
  }

  /** Returns the input in one piece. */
  public static Split whole(byte[] input) {
    return new Split(input, () -> input.length);
  }

  /** Returns the outcome, which has to be the same whole, byte by byte and in uneven pieces. */
  public static <T> T sameForAll(byte[] input, Function<Split, T> read) {
    T whole = read.apply(whole(input));
    assertEquals(whole, read.apply(new Split(input, () -> 1)), "byte by byte");
    Random random = new Random(Arrays.hashCode(input));
    assertEquals(whole, read.apply(new Split(input, () -> 1 + random.nextInt(24))), "in pieces");
    return whole;
  }

  /** Passes each piece on. */
  public void forEach(Consumer<byte[]> action) {
    for (int from = 0, to; from < input.length; from = to) {
      to = Math.min(input.length, from + sizes.getAsInt());
      action.accept(Arrays.copyOfRange(input, from, to));
    }
  }

  /**
   * Offers what has arrived and is unread, as a connection does, until the parser takes no more.
   * Line feeds lie on both sides, so looking outside the range changes the outcome.
   */
  public void feed(Buffer.Parser parser) {
    byte[] window = new byte[input.length + 2 * MARGIN_BYTES];
    Arrays.fill(window, (byte) '\n');
    int[] unread = {MARGIN_BYTES, MARGIN_BYTES};
    forEach(
        piece -> {
          System.arraycopy(piece, 0, window, unread[1], piece.length);
          unread[1] += piece.length;
          for (int before = -1; before < unread[0] && unread[0] < unread[1]; ) {
            before = unread[0];
            unread[0] = parser.parse(window, before, unread[1]);
          }
        });
  }
}
