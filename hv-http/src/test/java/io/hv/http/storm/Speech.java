package io.hv.http.storm;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Predicate;

/**
 * What one end of a connection says. Its first message is its number, by which the other end finds
 * it here and so knows what it has to hear, whatever lies between them.
 */
final class Speech {
  static final int NUMBER_BYTES = 4;

  final Content content;
  final int number;

  /** How much of the content was taken by sends that returned true. */
  int accepted;

  private final Queue<Integer> pieces = new ArrayDeque<>();

  /** Adds itself to {@code all}. */
  Speech(Content content, List<Speech> all) {
    this.content = content;
    number = 1000 + all.size();
    all.add(this);
  }

  static Speech find(String number, List<Speech> all) {
    return all.get(Integer.parseInt(number) - 1000);
  }

  boolean isOver() {
    return accepted == content.length();
  }

  /** Offers the next piece to a send, and returns what that returns. */
  boolean sayMore(Dice dice, Predicate<byte[]> send) {
    int count = content.nextPiece(dice, accepted);
    boolean taken = send.test(content.bytes(accepted, count));
    if (taken) {
      accepted += count;
      pieces.add(count);
    }
    return taken;
  }

  /** Returns whether a message of this size is the oldest that has not arrived yet. */
  boolean nextMessageHas(int size) {
    return Objects.equals(pieces.poll(), size);
  }
}
