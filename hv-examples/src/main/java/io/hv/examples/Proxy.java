package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.http.HttpServer;
import io.hv.http.ReverseProxy;
import io.hv.http.Router;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A TCP proxy, or given URLs, an HTTP one. Either reads from one side only as fast as the other
 * takes it, so memory stays flat however slow a reader is.
 */
@Command(name = "proxy", description = "Passes TCP connections or HTTP requests to other servers.")
final class Proxy implements Runnable {
  private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:/]+):(\\d{1,9})");

  @Mixin ServerOptions options = new ServerOptions(7008);

  @Option(
      names = "--to",
      required = true,
      split = ",",
      paramLabel = "TARGET",
      description = {
        "For TCP, one HOST:PORT, as in localhost:6379 or [::1]:80.",
        "For HTTP, any number of URLs such as http://localhost:8080, which take turns."
      })
  List<String> to = new ArrayList<>();

  @Option(names = "--listen", paramLabel = "PORT", description = "The same as --port.")
  void listen(int port) {
    Hv.checkRange("--listen", port, 0, 65_535);
    options.port = port;
  }

  @Override
  public void run() {
    if (to.stream().anyMatch(target -> target.contains("://"))) {
      passRequests();
    } else if (to.size() == 1) {
      passConnections();
    } else {
      throw new IllegalArgumentException(
          "--to " + to + " is not one HOST:PORT: for several HTTP servers, write http://HOST:PORT");
    }
  }

  private void passRequests() {
    Router routes = new Router().notFound(ReverseProxy.to(to).build());
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        HttpServer server =
            HttpServer.on(loops).routes(routes).listen(options.host, options.port)) {
      log.info("listening on http://{}, for {}", options.address(server.port()), to);
      stop.awaitThen(server::shutdown);
    }
  }

  private void passConnections() {
    Forwarder forwarder = Forwarder.to(to.getFirst());
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        TcpServer server =
            TcpServer.on(loops).handler(forwarder).listen(options.host, options.port)) {
      log.info("listening on {}, for {}", options.address(server.port()), to.getFirst());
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
