package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes inputs by damaging and splicing seeds. The same seeds give the same inputs. */
final class Mutator {
  private static final byte[] NOTABLE =
      "\r\n\t :;,=\"\\%&+-/*?#0019afF\0\177\200\377".getBytes(ISO_8859_1);

  private final Random random = new Random(1);
  private final List<byte[]> seeds;

  Mutator(List<byte[]> seeds) {
    this.seeds = seeds;
  }

  byte[] next() {
    byte[] input = anySeed();
    do {
      input = mutate(input);
    } while (random.nextBoolean());
    return Arrays.copyOf(input, Math.min(input.length, Target.MAX_INPUT_BYTES));
  }

  private byte[] mutate(byte[] input) {
    int at = random.nextInt(input.length + 1);
    return switch (random.nextInt(8)) {
      case 0 -> splice(input, at, 1, (byte) random.nextInt());
      case 1, 2 -> splice(input, at, random.nextInt(2), NOTABLE[random.nextInt(NOTABLE.length)]);
      case 3 -> splice(input, at, 1 + random.nextInt(8));
      case 4 -> splice(input, at, 0, repeat(slice(input, at, 8), random.nextInt(80)));
      case 5 -> {
        byte[] other = anySeed();
        yield splice(input, at, 0, slice(other, random.nextInt(other.length + 1), 40));
      }
      case 6 -> splice(input, input.length, 0, anySeed());
      default -> Arrays.copyOf(input, at);
    };
  }

  private byte[] anySeed() {
    return seeds.get(random.nextInt(seeds.size()));
  }

  private byte[] slice(byte[] bytes, int from, int most) {
    return Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + 1 + random.nextInt(most)));
  }

  private static byte[] repeat(byte[] bytes, int times) {
    return new String(bytes, ISO_8859_1).repeat(times).getBytes(ISO_8859_1);
  }

  private static byte[] splice(byte[] input, int at, int removed, byte... added) {
    int rest = Math.min(input.length, at + removed);
    return ByteBuffer.allocate(at + added.length + input.length - rest)
        .put(input, 0, at)
        .put(added)
        .put(input, rest, input.length - rest)
        .array();
  }
}
