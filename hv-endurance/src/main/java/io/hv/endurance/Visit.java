package io.hv.endurance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One connection to the child, on the JDK's blocking sockets. Text stands for bytes. */
final class Visit implements AutoCloseable {
  static final String UPGRADE =
      head(
          "GET /ws",
          "Connection: Upgrade",
          "Upgrade: websocket",
          "Sec-WebSocket-Version: 13",
          "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==");

  private static final Pattern LENGTH = Pattern.compile("(?i)content-length: (\\d+)");

  private final Socket tcp = new Socket();
  private final Socket socket;
  private final InputStream in;

  Visit(Child child, boolean secure) throws IOException {
    int port = child.port(secure);
    int limit = (int) Check.STUCK.toMillis();
    tcp.setSoTimeout(limit);
    tcp.setTcpNoDelay(true);
    tcp.connect(new InetSocketAddress(InetAddress.ofLiteral(Child.HOST), port), limit);
    socket =
        secure ? child.kit.tls().getSocketFactory().createSocket(tcp, Child.HOST, port, true) : tcp;
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** Returns the head of a request such as {@code GET /hello}. */
  static String head(String request, String... fields) {
    StringBuilder head = new StringBuilder(request).append(" HTTP/1.1\r\nHost: hv\r\n");
    for (String field : fields) {
      head.append(field).append("\r\n");
    }
    return head.append("\r\n").toString();
  }

  /** Returns a WebSocket frame of 126 to 65,535 bytes, whose mask changes nothing. */
  static String frame(int firstByte, String payload) {
    int size = payload.length();
    char[] header = {(char) firstByte, 0xfe, (char) (size >> 8), (char) (size & 0xff), 0, 0, 0, 0};
    return new String(header) + payload;
  }

  Visit send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return this;
  }

  String get(String path) throws IOException {
    return send(head("GET " + path)).reply();
  }

  String upload(String request, String type, String body) throws IOException {
    String length = "Content-Length: " + body.length();
    return send(head(request, "Content-Type: " + type, length) + body).reply();
  }

  /** Returns the body of the next reply, which has to be a whole 200. */
  String reply() throws IOException {
    Matcher length = LENGTH.matcher(readHead(200));
    Check.that(length.find(), "a reply has no length");
    return read(Integer.parseInt(length.group(1)));
  }

  String readHead(int status) throws IOException {
    String head = readThrough("\r\n\r\n");
    Check.that(head.startsWith("HTTP/1.1 " + status), "expected " + status + ", but got " + head);
    return head;
  }

  String readThrough(String end) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      text.append(read(1));
    }
    return text.toString();
  }

  String read(int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException("the server closed after " + bytes.length + " of " + count + " bytes");
    }
    return new String(bytes, ISO_8859_1);
  }

  /** Reads until the server closes or resets, and returns how many bytes came. */
  long readToEnd() throws IOException {
    long total = 0;
    byte[] room = new byte[64 * 1024];
    try {
      for (int count; (count = in.read(room)) >= 0; ) {
        total += count;
      }
    } catch (SocketException _) {
      // A reset is an end too. A timeout is not a SocketException.
    }
    return total;
  }

  boolean isOpen() {
    return !tcp.isClosed();
  }

  void reset() throws IOException {
    tcp.setSoLinger(true, 0);
    tcp.close();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
