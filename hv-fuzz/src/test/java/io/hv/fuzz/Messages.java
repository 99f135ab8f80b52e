package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.http.HttpException;
import io.hv.http.codec.BodyDecoder;
import io.hv.http.codec.Head;
import io.hv.http.codec.HeadParser;
import io.hv.net.Buffer;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The messages that the codec finds in a stream, and why it stopped if it refused one. */
record Messages(List<Message> whole, Optional<String> refusal) {
  /** A message, with the offset in the stream just past it. */
  record Message(String head, String body, int end) {}

  static Messages requests(Split split, int limit) {
    return new Reader(HeadParser.forRequests(limit / 2, limit), true, limit).read(split);
  }

  static Messages responses(Split split, int limit) {
    return new Reader(HeadParser.forResponses(limit), false, limit).read(split);
  }

  private static final class Reader implements Buffer.Parser {
    private final HeadParser heads;
    private final boolean requests;
    private final int limit;
    private final List<Message> whole = new ArrayList<>();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private String head = "";
    private BodyDecoder decoder;
    private int offset;

    Reader(HeadParser heads, boolean requests, int limit) {
      this.heads = heads;
      this.requests = requests;
      this.limit = limit;
    }

    Messages read(Split split) {
      try {
        split.feed(this);
        if (decoder != null && !requests) {
          decoder.endOfInput();
          endMessage();
        }
        return new Messages(whole, Optional.empty());
      } catch (HttpException refusal) {
        return new Messages(whole, Optional.of(refusal.status() + " " + refusal.getMessage()));
      }
    }

    @Override
    public int parse(byte[] bytes, int from, int to) {
      int next =
          decoder == null ? readHead(bytes, from, to) : decoder.decode(bytes, from, to, this::keep);
      offset += next - from;
      if (decoder != null && decoder.isDone()) {
        endMessage();
      }
      return next;
    }

    private int readHead(byte[] bytes, int from, int to) {
      int start = requests ? HeadParser.skipEmptyLines(bytes, from, to) : from;
      Head parsed = heads.parse(bytes, start, to);
      if (parsed == null) {
        return start;
      }
      List<Object> facts =
          new ArrayList<>(
              List.of(parsed.method(), parsed.target(), parsed.status(), parsed.keepsAlive()));
      parsed.fields().forEach((name, value) -> facts.add(name + ": " + value));
      head = facts.toString();
      assertTrue(head.chars().noneMatch(c -> c == '\r' || c == '\n' || c == 0), head);
      decoder = new BodyDecoder(parsed.bodyLength(), limit);
      return start + parsed.sizeBytes();
    }

    private boolean keep(byte[] bytes, int from, int to) {
      body.write(bytes, from, to - from);
      return true;
    }

    private void endMessage() {
      whole.add(new Message(head, body.toString(ISO_8859_1), offset));
      body.reset();
      decoder = null;
    }
  }
}
