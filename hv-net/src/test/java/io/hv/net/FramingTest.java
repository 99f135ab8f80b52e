package io.hv.net;

import static io.hv.net.Framing.lengthPrefix;
import static io.hv.net.Framing.varintPrefix;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each character of a string here stands for one byte. */
class FramingTest {
  static Stream<Arguments> wireForms() {
    String long300 = "x".repeat(300);
    return Stream.of(
        arguments(Framing.lines(2), "hi", "hi\n"),
        arguments(Framing.lines(), "", "\n"),
        arguments(Framing.lines(), "a\rb\r", "a\rb\r\r\n"),
        arguments(Framing.crlfLines(2), "hi", "hi\r\n"),
        arguments(Framing.delimiter("\0"), "hi", "hi\0"),
        arguments(Framing.delimiter(bytes("aab"), 2), "aa", "aaaab"),
        arguments(Framing.fixedSize(2), "hi", "hi"),
        arguments(lengthPrefix(1), "x".repeat(255), "\377" + "x".repeat(255)),
        arguments(lengthPrefix(2), long300, "\1," + long300),
        arguments(lengthPrefix(2).littleEndian(), long300, ",\1" + long300),
        arguments(lengthPrefix(4), "", "\0\0\0\0"),
        arguments(lengthPrefix(4).max(2), "hi", "\0\0\0\2hi"),
        arguments(lengthPrefix(8), "hi", "\0\0\0\0\0\0\0\2hi"),
        arguments(lengthPrefix(8).littleEndian(), "hi", "\2\0\0\0\0\0\0\0hi"),
        arguments(lengthPrefix(4).offset(1).adjustment(-4), "Qhi", "Q\0\0\0\6hi"),
        arguments(lengthPrefix(3).littleEndian().adjustment(1), "\7hi", "\2\0\0\7hi"),
        arguments(varintPrefix(), "", "\0"),
        arguments(varintPrefix(), "x".repeat(127), "\177" + "x".repeat(127)),
        arguments(varintPrefix(), "x".repeat(128), "\200\1" + "x".repeat(128)),
        arguments(varintPrefix().offset(2), "ab" + long300, "ab\254\2" + long300));
  }

  @ParameterizedTest
  @MethodSource("wireForms")
  void writesAndReadsItsWireForm(Framing framing, String payload, String frame) throws Exception {
    assertThat(wrap(framing, payload)).isEqualTo(frame);
    assertThat(read(framing, frame + frame, () -> 1)).containsExactly(payload, payload);
    assertThat(read(framing, frame + frame, () -> 1000)).containsExactly(payload, payload);
  }

  @Test
  void linesMayEndEitherWayAndTheEndingIsNotCounted() throws Exception {
    assertThat(read(Framing.lines(3), "one\r\ntwo\n\r\n\nend\r", () -> 1))
        .containsExactly("one", "two", "", "");
  }

  static Stream<Arguments> badInput() {
    return Stream.of(
        arguments(Framing.lines(3), "four", "a line is over the framing's maximum of 3 bytes"),
        arguments(Framing.lines(3), "four\n", "maximum of 3"),
        arguments(Framing.lines(3), "two\r\r", "maximum of 3"),
        arguments(Framing.delimiter(bytes("||"), 3), "four|", "maximum of 3"),
        arguments(Framing.delimiter(bytes("||"), 3), "four||", "maximum of 3"),
        arguments(lengthPrefix(4), "\200\0\0\0", "says 2147483648 is over"),
        arguments(lengthPrefix(4), "\377\377\377\377", "says 4294967295 is over"),
        arguments(lengthPrefix(8), "\377".repeat(8), "says 18446744073709551615 is over"),
        arguments(lengthPrefix(8).adjustment(9), "\177" + "\377".repeat(7), "is over"),
        arguments(lengthPrefix(1).offset(1).max(3), "T\3", "maximum of 3"),
        arguments(lengthPrefix(2).adjustment(-2), "\0\1", "the least possible is 2"),
        arguments(varintPrefix(), "\377\377\377\377\17", "says 4294967295 is over"),
        arguments(varintPrefix(), "\200".repeat(5), "runs past 5 bytes"));
  }

  @ParameterizedTest
  @MethodSource("badInput")
  void refusesBadInputWithoutWaitingForMore(Framing framing, String input, String cause) {
    for (int step : new int[] {1, 100}) {
      assertThatThrownBy(() -> read(framing, input, () -> step))
          .isInstanceOf(ProtocolException.class)
          .hasMessageContaining(cause);
    }
  }

  static Stream<Arguments> badPayloads() {
    return Stream.of(
        arguments(Framing.lines(), "a\nb", "cannot contain LF"),
        arguments(Framing.lines(3), "four", "4 bytes is over"),
        arguments(Framing.delimiter("||"), "a||b", "delimiter 0x7c7c"),
        arguments(Framing.delimiter("||"), "a|", "delimiter 0x7c7c"),
        arguments(Framing.delimiter(bytes("|"), 3), "four", "4 bytes is over"),
        arguments(Framing.fixedSize(3), "four", "every frame has 3 bytes"),
        arguments(lengthPrefix(1), "x".repeat(256), "256 does not fit"),
        arguments(lengthPrefix(1).adjustment(-1), "x".repeat(255), "256 does not fit"),
        arguments(lengthPrefix(2).offset(2), "x", "at least 2 bytes"),
        arguments(varintPrefix().max(3), "four", "4 bytes is over"));
  }

  @ParameterizedTest
  @MethodSource("badPayloads")
  void refusesAPayloadThatWouldNotComeBack(Framing framing, String text, String cause) {
    Buffer payload = Buffer.wrap(bytes(text));
    Buffer out = Buffer.create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> framing.wrap(payload, out))
        .withMessageContaining(cause);
    assertThat(payload.readableBytes()).isEqualTo(text.length());
    assertThat(out.isEmpty()).isTrue();
  }

  @Test
  void refusesSettingsThatCannotWork() {
    List<Runnable> mistakes =
        List.of(
            () -> Framing.lines(0),
            () -> Framing.lines(Integer.MAX_VALUE),
            () -> Framing.delimiter(""),
            () -> Framing.fixedSize(0),
            () -> lengthPrefix(0),
            () -> lengthPrefix(5),
            () -> lengthPrefix(2).offset(-1),
            () -> lengthPrefix(2).adjustment(Integer.MIN_VALUE));

    mistakes.forEach(mistake -> assertThatIllegalArgumentException().isThrownBy(mistake::run));
  }

  static Stream<Framing> framings() {
    return Stream.of(
        Framing.lines(),
        Framing.crlfLines(20),
        Framing.delimiter("aba"),
        Framing.delimiter("\r\n\r\n"),
        Framing.fixedSize(4),
        lengthPrefix(1),
        lengthPrefix(4).littleEndian().offset(3).adjustment(-7),
        varintPrefix().offset(1).adjustment(-125));
  }

  @ParameterizedTest
  @MethodSource("framings")
  void whateverItSendsComesBackHoweverTheStreamIsSplit(Framing framing) throws Exception {
    Random random = new Random(7);
    List<String> sent = new ArrayList<>();
    StringBuilder stream = new StringBuilder();
    while (sent.size() < 500) {
      StringBuilder payload = new StringBuilder();
      random.ints(random.nextInt(12), 0, 5).forEach(i -> payload.append("ab\r\n\377".charAt(i)));
      try {
        stream.append(wrap(framing, payload.toString()));
        sent.add(payload.toString());
      } catch (IllegalArgumentException _) {
        // It cannot carry this one, and has said so.
      }
    }

    for (int most : new int[] {1, 3, 17, 500}) {
      assertThat(read(framing, stream.toString(), () -> 1 + random.nextInt(most))).isEqualTo(sent);
    }
  }

  /** Searching from the start each time would compare 8,000,000,000,000 bytes, and time out. */
  @Test
  void aLongFrameThatArrivesAByteAtATimeIsSearchedOnce() throws Exception {
    String payload = "x".repeat(4_000_000);

    for (Framing framing :
        List.of(Framing.lines(4_000_000), Framing.delimiter(bytes("\r\n"), 4_000_000))) {
      assertThat(read(framing, payload + "\r\n", () -> 1)).containsExactly(payload);
    }
  }

  @ParameterizedTest
  @MethodSource("framings")
  void allocatesNothingForAFrame(Framing framing) throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    byte[] payload = bytes("four");
    Buffer view = Buffer.view();
    Buffer out = Buffer.create();
    int frames = 100_000;
    long before = threads.getCurrentThreadAllocatedBytes();

    for (int i = 0; i < frames; i++) {
      framing.wrap(view.lend(payload, 0, payload.length), out.over(out.array(), 0));
      int length = framing.frameLength(view.lend(out.array(), 0, out.readableBytes()), 0);
      framing.unwrap(view.truncate(length));
    }

    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8L * frames);
    assertThat(view.readString()).isEqualTo("four");
  }

  private static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  private static String wrap(Framing framing, String payload) {
    Buffer out = Buffer.create();
    framing.wrap(Buffer.wrap(bytes(payload)), out);
    return new String(out.readBytes(), ISO_8859_1);
  }

  /** Returns the payloads in a stream that arrives in pieces of the given sizes. */
  private static List<String> read(Framing framing, String stream, IntSupplier sizes)
      throws ProtocolException {
    Buffer wire = Buffer.wrap(bytes(stream));
    Buffer in = Buffer.create();
    List<String> payloads = new ArrayList<>();
    int seen = 0;
    while (!wire.isEmpty()) {
      in.writeBytes(wire.readBytes(Math.min(sizes.getAsInt(), wire.readableBytes())));
      int length = framing.frameLength(in, seen);
      while (length != Framing.UNKNOWN && length <= in.readableBytes()) {
        Buffer frame = Buffer.wrap(in.readBytes(length));
        framing.unwrap(frame);
        payloads.add(new String(frame.readBytes(), ISO_8859_1));
        seen = 0;
        length = framing.frameLength(in, seen);
      }
      seen = length == Framing.UNKNOWN ? in.readableBytes() : seen;
    }
    return payloads;
  }
}
