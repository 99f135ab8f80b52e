package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.loop.EventLoopGroup;
import io.hv.net.TcpServer;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * The smallest TCP server. Its handler needs no care for a client that does not read: once a
 * megabyte is queued for one, hv stops reading from it.
 */
@Command(name = "echo", description = "Sends back whatever it receives over TCP; try it with nc.")
final class Echo implements Runnable {
  @Mixin ServerOptions options = new ServerOptions(7007);

  @Override
  public void run() {
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        TcpServer server =
            TcpServer.on(loops)
                .idleTimeout(Duration.ofMinutes(10))
                .handler((connection, in) -> connection.send(in))
                .listen(options.host, options.port)) {
      log.info("listening on {}", options.address(server.port()));
      stop.awaitThen(server::shutdown);
    }
  }
}
