package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;

/** Checks that a server does the whole job, with the very bytes that the load will send. */
final class Replies {
  private Replies() {}

  /** Returns the length of one reply, head and body. */
  static int check(int port, String request, int depth, String body) throws IOException {
    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(request.repeat(depth).getBytes(ISO_8859_1));
      InputStream in = new BufferedInputStream(socket.getInputStream());
      int length = 0;
      for (int i = 0; i < depth; i++) {
        length = check(in, body);
      }
      return length;
    }
  }

  static int check(InputStream in, String body) throws IOException {
    StringBuilder reply = new StringBuilder();
    while (reply.indexOf("\r\n\r\n") < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("the reply ends early: " + reply);
      }
      reply.append((char) next);
    }
    String head = reply.toString().toLowerCase(Locale.ROOT);
    for (String part :
        List.of(
            "http/1.1 200 ",
            "\ndate: ",
            "\ncontent-type: ",
            "\ncontent-length: " + body.length() + "\r")) {
      if (!head.contains(part)) {
        throw new IOException("the reply lacks '" + part.strip() + "': " + reply);
      }
    }
    String received = new String(in.readNBytes(body.length()), ISO_8859_1);
    if (!received.equals(body)) {
      throw new IOException("the body is '" + received + "', not '" + body + "'");
    }
    return head.length() + body.length();
  }
}
