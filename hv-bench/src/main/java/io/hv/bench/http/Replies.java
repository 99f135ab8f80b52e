package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.bench.load.Dialogue;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.List;
import java.util.Locale;

/** Checks that a server does the whole job, with the very bytes that the load will send. */
public final class Replies {
  private Replies() {}

  /** Reads a head, up to and with its empty line. */
  public static String head(InputStream in) throws IOException {
    return through("\r\n\r\n", in);
  }

  /** Returns the length on the wire of one reply. */
  static int check(int port, Call call, int depth) throws IOException {
    try (Socket socket = Dialogue.plain(port)) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(call.request().repeat(depth).getBytes(ISO_8859_1));
      InputStream in = new BufferedInputStream(socket.getInputStream());
      String body = call.body().get();
      int length = 0;
      for (int i = 0; i < depth; i++) {
        length = check(in, body, call.chunked());
      }
      return length;
    }
  }

  static int check(InputStream in, String body, boolean chunked) throws IOException {
    String head = head(in);
    String framing = chunked ? "transfer-encoding: chunked" : "content-length: " + body.length();
    for (String part :
        List.of("http/1.1 200 ", "\ndate: ", "\ncontent-type: ", "\n" + framing + "\r")) {
      if (!head.toLowerCase(Locale.ROOT).contains(part)) {
        throw new IOException("the reply lacks '" + part.strip() + "': " + head);
      }
    }
    StringBuilder received = new StringBuilder();
    int length = chunked ? readChunks(in, received) : read(in, body.length(), received);
    if (!body.contentEquals(received)) {
      throw new IOException("the body is '%.200s', not '%.200s'".formatted(received, body));
    }
    return head.length() + length;
  }

  private static int readChunks(InputStream in, StringBuilder body) throws IOException {
    int length = 0;
    int size;
    do {
      String line = through("\r\n", in);
      size = Integer.parseInt(line.strip(), 16);
      length += line.length() + read(in, size, body) + through("\r\n", in).length();
    } while (size > 0);
    return length;
  }

  private static int read(InputStream in, int count, StringBuilder body) throws IOException {
    body.append(new String(in.readNBytes(count), ISO_8859_1));
    return count;
  }

  private static String through(String end, InputStream in) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the reply ends early: " + text);
      }
      text.append((char) next);
    }
    return text.toString();
  }
}
