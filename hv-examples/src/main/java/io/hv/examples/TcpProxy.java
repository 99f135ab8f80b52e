package io.hv.examples;

import io.hv.loop.EventLoopGroup;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A TCP proxy. The relay reads from one side only as fast as the other takes it, so memory stays
 * flat however slow a reader is.
 */
@Command(name = "proxy", description = "Passes each TCP connection on to another server.")
final class TcpProxy implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(TcpProxy.class);
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:/]+):(\\d{1,9})");

  @Mixin ServerOptions options = new ServerOptions(7008);

  @Option(
      names = "--to",
      required = true,
      paramLabel = "HOST:PORT",
      description = "The server to pass connections to, as in localhost:6379 or [::1]:80.")
  String to = "";

  @Option(names = "--listen", paramLabel = "PORT", description = "The same as --port.")
  void listen(int port) {
    Hv.checkRange("--listen", port, 0, 65_535);
    options.port = port;
  }

  @Override
  public void run() {
    Forwarder forwarder = Forwarder.to(to);
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        TcpServer server =
            TcpServer.on(loops).handler(forwarder).listen(options.host, options.port)) {
      log.info("listening on {}, for {}", options.address(server.port()), to);
      stop.awaitThen(server::shutdown);
    }
  }

  record Forwarder(String host, int port) implements ConnectionHandler {
    static Forwarder to(String address) {
      Matcher parts = HOST_AND_PORT.matcher(address.strip());
      if (!parts.matches()) {
        throw new IllegalArgumentException(
            "--to '" + address + "' is not HOST:PORT, as localhost:6379 and [::1]:80 are");
      }
      int port = Integer.parseInt(parts.group(2));
      Hv.checkRange("the --to port", port, 1, 65_535);
      return new Forwarder(parts.group(1), port);
    }

    @Override
    public void onOpen(TcpConnection client) {
      // Until there is somewhere to send it, input waits in the kernel.
      client.pauseReading();
      // Both ends share a loop, so bytes never cross between threads.
      TcpClient.on(client.loop())
          .connectOnce(host, port)
          .whenComplete(
              (server, failure) -> {
                if (failure == null) {
                  client.relayWith(server);
                } else {
                  log.warn("{}", failure.getMessage());
                  client.abort();
                }
              });
    }

    @Override
    public void onMessage(TcpConnection client, Buffer in) {
      // Reading is paused until the relay takes this handler's place.
    }
  }
}
