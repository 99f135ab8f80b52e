package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.http.HttpException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** Drives the codec as a connection does, and writes down what comes out. */
final class Feed {
  private final HeadParser parser;
  private final List<String> events = new ArrayList<>();
  private final StringBuilder data = new StringBuilder();
  private BodyDecoder body;

  private Feed(HeadParser parser) {
    this.parser = parser;
  }

  static List<String> requests(String input) {
    return requests(input, input::length);
  }

  static List<String> requests(String input, IntSupplier pieceSizes) {
    return new Feed(HeadParser.forRequests(100, 300)).run(input, pieceSizes);
  }

  static List<String> responses(String input, IntSupplier pieceSizes) {
    return new Feed(HeadParser.forResponses(300)).run(input, pieceSizes);
  }

  private List<String> run(String input, IntSupplier pieceSizes) {
    try {
      for (int used = 0, arrived = 0; arrived < input.length(); ) {
        arrived = Math.min(input.length(), arrived + pieceSizes.getAsInt());
        // Each time the unread bytes lie somewhere else, with line ends on both sides of them.
        int from = arrived % 11;
        byte[] unread = input.substring(used, arrived).getBytes(ISO_8859_1);
        byte[] bytes = new byte[from + unread.length + arrived % 3];
        Arrays.fill(bytes, (byte) '\n');
        System.arraycopy(unread, 0, bytes, from, unread.length);
        used += offer(bytes, from, from + unread.length) - from;
      }
      if (body != null) {
        body.endOfInput();
        endBody();
      }
    } catch (HttpException e) {
      events.add(e.status() + " " + e.getMessage());
    }
    return events;
  }

  private int offer(byte[] bytes, int from, int to) {
    for (int at = from; ; ) {
      if (body == null) {
        at = HeadParser.skipEmptyLines(bytes, at, to);
        Head head = parser.parse(bytes, at, to);
        if (head == null) {
          return at;
        }
        at += head.sizeBytes();
        events.add(head.status() == 0 ? head.method() + " " + head.target() : "" + head.status());
        head.fields().forEach((name, value) -> events.add(name + "=" + value));
        body = new BodyDecoder(head.bodyLength(), 100);
      }
      at = body.decode(bytes, at, to, this::onData);
      if (!body.isDone()) {
        return at;
      }
      endBody();
    }
  }

  private boolean onData(byte[] bytes, int from, int to) {
    data.append(new String(bytes, from, to - from, ISO_8859_1));
    return true;
  }

  private void endBody() {
    events.add("[" + data + "]");
    data.setLength(0);
    body = null;
  }
}
