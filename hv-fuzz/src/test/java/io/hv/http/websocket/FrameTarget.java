package io.hv.http.websocket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.fuzz.Split;
import io.hv.fuzz.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Both ends get the same events for any split, and a message arrives as sent if it is valid. */
public final class FrameTarget implements Target {
  @Override
  public List<String> seeds() {
    return List.of(
        "«\201\2hi»\210\5\3\350bye",
        "\1\1\303«\0\1\251\211\1p\0\1\303»\200\1\251",
        "\2\201\1\2\3\4a«\0\202\0\0\0\0bc\212\200mask»\200\200mask\210\202\0\0\0\0\13\270",
        "\202\176\0\176" + "x".repeat(126) + "\210\0",
        "\202\377\0\0\0\0\0\1\0\0mask«data»",
        "«\357\277\275\360\237\230\200»");
  }

  @Override
  public void check(byte[] input) {
    int max = Target.limit(input, 200);
    for (boolean masked : new boolean[] {true, false}) {
      Split.sameForAll(input, split -> read(split, masked, max));

      byte[] frame = Frames.encode(Frames.TEXT, input, masked ? new Random(input.length) : null);
      String text = new String(input, UTF_8);
      String expected =
          Arrays.equals(input, text.getBytes(UTF_8)) ? "text " + text : "refused 1007";
      assertEquals(
          List.of(input.length > max ? "refused 1009" : expected),
          read(Split.whole(frame), masked, max));
    }
  }

  private static List<String> read(Split split, boolean masked, int max) {
    FrameReader reader = new FrameReader(masked, max);
    Log log = new Log(new ArrayList<>(), max);
    try {
      split.feed((bytes, from, to) -> reader.read(bytes, from, to, log));
    } catch (Violation violation) {
      log.events.add("refused " + violation.closure().code());
    }
    return log.events;
  }

  private record Log(List<String> events, int max) implements FrameReader.Events {
    @Override
    public void onText(String text) {
      assertTrue(text.getBytes(UTF_8).length <= max);
      events.add("text " + text);
    }

    @Override
    public void onBinary(byte[] bytes) {
      assertTrue(bytes.length <= max);
      events.add("binary " + new String(bytes, ISO_8859_1));
    }

    @Override
    public void onPing(byte[] payload) {
      events.add("ping " + new String(payload, ISO_8859_1));
    }

    @Override
    public void onCloseFrame(Closure closure) {
      // The answer to a close frame is its echo.
      byte[] echo = closure.encode();
      assertEquals(closure, Closure.decode(echo, 0, echo.length));
      events.add(closure.toString());
    }
  }
}
