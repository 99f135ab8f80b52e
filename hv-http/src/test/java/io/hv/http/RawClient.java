package io.hv.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A blocking client that shares no code with the server, and shows the bytes as they are. */
final class RawClient implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("Content-Length: (\\d+)");

  final Socket socket;
  private final InputStream in;

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Returns an HTTP/1.1 head for a line such as {@code GET /}. */
  static String head(String start, String... headers) {
    StringBuilder head = new StringBuilder(start).append(" HTTP/1.1\r\nHost: test\r\n");
    for (String header : headers) {
      head.append(header).append("\r\n");
    }
    return head.append("\r\n").toString();
  }

  RawClient send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  /** Reads a head, and returns it without its Date. */
  String readHead() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int c = in.read();
      if (c < 0) {
        throw new EOFException("after " + head);
      }
      head.append((char) c);
    }
    return head.toString().replaceFirst("Date: .*\r\n", "");
  }

  /** Reads a response that has a Content-Length, and returns its status, a space and its body. */
  String readResponse() throws IOException {
    String head = readHead();
    Matcher length = LENGTH.matcher(head);
    return head.substring(9, 13) + (length.find() ? read(Integer.parseInt(length.group(1))) : "");
  }

  String read(int count) throws IOException {
    return new String(in.readNBytes(count), UTF_8);
  }

  String readToEnd() throws IOException {
    return new String(in.readAllBytes(), ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
