package io.hv.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/**
 * Not an example: the build runs this to learn which classes the web server loads up to its first
 * answer. It archives them in the image, already parsed and verified, so that it starts sooner.
 */
final class Rehearsal {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private Rehearsal() {}

  static void main() throws IOException, InterruptedException {
    int port = freePort();
    String[] words = {"webserver", "--port", Integer.toString(port)};
    // If it fails, it ends the process.
    Thread.ofPlatform().start(() -> Hv.main(words));
    while (!answers(port)) {
      Thread.sleep(10);
    }
    System.exit(0);
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, LOOPBACK)) {
      return probe.getLocalPort();
    }
  }

  private static boolean answers(int port) throws IOException {
    try (Socket client = new Socket(LOOPBACK, port)) {
      String request = "GET /plaintext HTTP/1.1\r\nHost: hv\r\nConnection: close\r\n\r\n";
      client.getOutputStream().write(request.getBytes(US_ASCII));
      return client.getInputStream().readAllBytes().length > 0;
    } catch (ConnectException notYet) {
      return false;
    }
  }
}
