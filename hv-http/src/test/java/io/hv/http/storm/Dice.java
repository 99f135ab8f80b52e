package io.hv.http.storm;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** A storm's random choices. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    // The simulation draws from the seed itself.
    random = new SplittableRandom(seed).split();
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  /** Includes both ends. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  /** Returns up to {@code most}, with every order of magnitude as likely as another. */
  int size(int most) {
    return (int) Math.pow(most + 2.0, random.nextDouble()) - 1;
  }

  /** Returns up to {@code most}; often so little that things happen in the same instant. */
  Duration time(Duration most) {
    return Duration.ofMillis(size((int) most.toMillis()));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  <E extends Enum<E>> E pick(Class<E> type) {
    return pick(List.of(type.getEnumConstants()));
  }
}
