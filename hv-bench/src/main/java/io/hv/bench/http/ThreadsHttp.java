package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.hv.bench.harness.Child;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executors;

/** A virtual thread for each connection, on the JDK's blocking sockets and readers. */
final class ThreadsHttp {
  private static volatile String date = Plaintext.date();

  private ThreadsHttp() {}

  static void main(String[] args) throws IOException {
    ServerSocket listener = new ServerSocket(0, 4096, InetAddress.ofLiteral("127.0.0.1"));
    Executors.newSingleThreadScheduledExecutor()
        .scheduleAtFixedRate(() -> date = Plaintext.date(), 1, 1, SECONDS);
    Thread.ofPlatform().start(() -> Child.serve(listener.getLocalPort()));
    while (true) {
      Socket socket = listener.accept();
      Thread.startVirtualThread(() -> serve(socket));
    }
  }

  private static void serve(Socket socket) {
    try (socket) {
      socket.setTcpNoDelay(true);
      OutputStream out = new BufferedOutputStream(socket.getOutputStream());
      BufferedReader in =
          new BufferedReader(
              new InputStreamReader(new Flushing(socket.getInputStream(), out), ISO_8859_1));
      for (String line; (line = in.readLine()) != null; ) {
        boolean close = "close".equalsIgnoreCase(headers(in).get("connection"));
        if (!line.startsWith("GET " + Plaintext.PATH + " ")) {
          break;
        }
        String head =
            "HTTP/1.1 200 OK\r\nDate: "
                + date
                + "\r\nContent-Type: "
                + Plaintext.TYPE
                + "\r\nContent-Length: "
                + Plaintext.BYTES.length
                + "\r\n\r\n";
        out.write(head.getBytes(ISO_8859_1));
        out.write(Plaintext.BYTES);
        if (close) {
          break;
        }
      }
      out.flush();
    } catch (IOException _) {
      // wrk ends by resetting its connections.
    }
  }

  private static Map<String, String> headers(BufferedReader in) throws IOException {
    Map<String, String> headers = new HashMap<>();
    for (String line; (line = in.readLine()) != null && !line.isEmpty(); ) {
      int colon = line.indexOf(':');
      headers.put(
          line.substring(0, colon).toLowerCase(Locale.ROOT), line.substring(colon + 1).strip());
    }
    return headers;
  }

  /** Flushes only before it waits for input, so that pipelined replies leave in one write. */
  private static final class Flushing extends FilterInputStream {
    private final OutputStream replies;

    Flushing(InputStream requests, OutputStream replies) {
      super(requests);
      this.replies = replies;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      replies.flush();
      return in.read(bytes, offset, length);
    }

    @Override
    public int available() {
      return 0; // The reader asks after each read, and the true answer takes a system call.
    }
  }
}
