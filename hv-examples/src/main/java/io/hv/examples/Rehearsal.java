package io.hv.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.http.HttpServer;
import io.hv.loop.EventLoopGroup;
import java.io.IOException;
import java.net.Socket;
import org.slf4j.LoggerFactory;

/**
 * Not an example: the build runs this to learn which classes a server loads up to its first answer.
 * It archives them in the image, already parsed and verified, so that {@code ./hv} starts sooner.
 */
final class Rehearsal {
  private Rehearsal() {}

  static void main() throws IOException {
    Hv.commandLine("webserver").parseArgs("webserver", "--port=0");
    try (StopSignal _ = StopSignal.install();
        EventLoopGroup loops = EventLoopGroup.start(1);
        HttpServer server =
            HttpServer.on(loops).routes(new WebServer().routes()).listen("127.0.0.1", 0);
        Socket client = new Socket()) {
      client.connect(server.address());
      client.getOutputStream().write("GET /plaintext HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
      int bytes = client.getInputStream().readAllBytes().length;
      LoggerFactory.getLogger(Rehearsal.class).info("{} bytes at {}", bytes, loops.next().now());
    }
  }
}
