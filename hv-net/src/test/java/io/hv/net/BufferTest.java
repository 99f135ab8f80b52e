package io.hv.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class BufferTest {
  private static final String NUMBERS =
      "ff 0102 0201 01020304 04030201 8000000000000001 0100000000000080";

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  @Test
  void writesNumbersInBothByteOrders() {
    Buffer out = Buffer.create().writeByte(0x1ff).writeShort(0x0102).writeShortLE(0x0102);
    out.writeInt(0x01020304).writeIntLE(0x01020304);
    out.writeLong(Long.MIN_VALUE + 1).writeLongLE(Long.MIN_VALUE + 1);

    assertThat(out.readBytes()).isEqualTo(hex(NUMBERS));
  }

  @Test
  void readsNumbersInBothByteOrders() {
    Buffer in = Buffer.wrap(hex(NUMBERS));

    assertThat(in.readByte()).isEqualTo((byte) -1);
    assertThat(List.of(in.readShort(), in.readShortLE())).containsOnly((short) 0x0102);
    assertThat(List.of(in.readInt(), in.readIntLE())).containsOnly(0x01020304);
    assertThat(List.of(in.readLong(), in.readLongLE())).containsOnly(Long.MIN_VALUE + 1);
    assertThat(in.isEmpty()).isTrue();
  }

  @Test
  void peeksCountFromTheFrontAndConsumeNothing() {
    Buffer in = Buffer.wrap(hex(NUMBERS)).skip(1);

    assertThat(in.peekByte(1)).isEqualTo((byte) 2);
    assertThat(List.of(in.peekShort(0), in.peekShortLE(2))).containsOnly((short) 0x0102);
    assertThat(List.of(in.peekInt(4), in.peekIntLE(8))).containsOnly(0x01020304);
    assertThat(List.of(in.peekLong(12), in.peekLongLE(20))).containsOnly(Long.MIN_VALUE + 1);
    assertThat(in.readableBytes()).isEqualTo(28);
  }

  @Test
  void reachingPastEitherEndThrowsAndConsumesNothing() {
    List<Consumer<Buffer>> mistakes =
        List.of(
            Buffer::readInt,
            in -> in.peekByte(-1),
            in -> in.peekShort(2),
            in -> in.skip(-1),
            in -> in.truncate(4),
            in -> in.readString(4),
            in -> in.readBytes(Integer.MAX_VALUE),
            in -> in.readBytes(new byte[1], 0, 2),
            in -> in.indexOf((byte) 0, 4),
            in -> in.parse((_, _, to) -> to + 1));
    Buffer in = Buffer.create().writeString("-abc").skip(1);

    for (Consumer<Buffer> mistake : mistakes) {
      assertThatIndexOutOfBoundsException().isThrownBy(() -> mistake.accept(in));
    }
    assertThat(in.readString()).isEqualTo("abc");
  }

  @Test
  void textIsUtf8AndMalformedBytesAreReplaced() {
    Buffer buffer = Buffer.create().writeString("é日🙂").writeByte(0xe9).writeByte(0xe9);

    assertThat(buffer.readString(9)).isEqualTo("é日🙂");
    assertThat(buffer.readString(1, ISO_8859_1)).isEqualTo("é");
    assertThat(buffer.readString()).isEqualTo("\uFFFD");
  }

  @Test
  void takesAndFillsByteBuffers() {
    ByteBuffer source = ByteBuffer.allocateDirect(8).put(hex("0001020304")).flip().position(1);
    ByteBuffer target = ByteBuffer.allocate(3);
    Buffer buffer = Buffer.create().writeBytes(source);

    assertThat(source.hasRemaining()).isFalse();
    assertThat(buffer.readBytes(target)).isEqualTo(3);
    assertThat(target.array()).isEqualTo(hex("010203"));
    assertThat(buffer.readBytes()).isEqualTo(hex("04"));
  }

  @Test
  void truncatingWhatWasWrittenCopiesNothing() {
    Buffer buffer = Buffer.create().writeInt(0x01020304);
    byte[] array = buffer.array();

    assertThat(buffer.truncate(2).writeByte(9).array()).isSameAs(array);
    assertThat(buffer.readBytes()).isEqualTo(hex("010209"));
  }

  @Test
  void aWrappedArrayNeverChanges() {
    byte[] array = hex("01020304");

    assertThat(Buffer.wrap(array).truncate(2).writeByte(9).readBytes()).isEqualTo(hex("010209"));
    assertThat(Buffer.wrap(array).skip(4).writeByte(9).readBytes()).isEqualTo(hex("09"));
    Buffer.wrap(array).cut(1, 2);
    assertThat(array).isEqualTo(hex("01020304"));
  }

  @Test
  void aParserConsumesAsFarAsItSays() {
    Buffer in = Buffer.create().writeString("-12;rest").skip(1);

    in.parse((bytes, from, to) -> Bytes.indexOf(bytes, from, to, (byte) ';') + 1);

    assertThat(in.readString()).isEqualTo("rest");
  }

  @Test
  void aViewIsReadOnlyAndDiesButItsCopyLives() {
    Buffer view = Buffer.view().lend(hex("01020304"), 1, 3);
    Buffer copy = view.copy();

    assertThatIllegalStateException()
        .isThrownBy(() -> view.writeByte(0))
        .withMessageContaining("read-only");
    assertThat(
            CompletableFuture.supplyAsync(view::readByte, task -> new Thread(task).start())
                .handle((_, e) -> e)
                .join())
        .hasCauseInstanceOf(IllegalStateException.class);
    view.recall();
    assertThatIllegalStateException().isThrownBy(view::readByte).withMessageContaining("copy()");
    assertThat(copy.writeByte(5).readBytes()).isEqualTo(hex("020305"));
  }

  @Test
  void queuesAndSearchesAsAStringDoes() {
    Random random = new Random(1);
    Buffer buffer = Buffer.create();
    StringBuilder model = new StringBuilder();

    for (int step = 0; step < 5_000; step++) {
      String more = text(random, random.nextInt(40));
      buffer.writeBytes(Buffer.wrap(more.getBytes(ISO_8859_1)));
      model.append(more);

      String wanted = text(random, random.nextInt(1, 4));
      int from = random.nextInt(model.length() + 1);
      assertThat(buffer.indexOf(wanted.getBytes(ISO_8859_1), from))
          .isEqualTo(model.indexOf(wanted, from));
      assertThat(buffer.indexOf((byte) wanted.charAt(0), from))
          .isEqualTo(model.indexOf(wanted.substring(0, 1), from));

      int count = random.nextInt(Math.min(model.length(), 45) + 1);
      assertThat(buffer.readString(count, ISO_8859_1)).isEqualTo(model.substring(0, count));
      model.delete(0, count);
    }
  }

  /** Draws from the bytes at which a word-wide search could carry or borrow. */
  private static String text(Random random, int length) {
    char[] alphabet = {0, 1, 0x7f, 0x80, 0x81, 0xff};
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, alphabet.length).forEach(i -> text.append(alphabet[i]));
    return text.toString();
  }
}
