package io.hv.examples;

import io.hv.loop.EventLoopGroup;
import picocli.CommandLine.Option;

/** The options that every server example has: where it listens, and on how many loops. */
final class ServerOptions {
  private static final int MAX_THREADS = 1024;

  @Option(
      names = "--host",
      description = "The address to listen on; 0.0.0.0 for all (default: ${DEFAULT-VALUE}).")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      description = "The port to listen on; 0 for any free one (default: ${DEFAULT-VALUE}).")
  int port;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many event loops (default: one for each core).")
  int threads = Runtime.getRuntime().availableProcessors();

  ServerOptions(int defaultPort) {
    port = defaultPort;
  }

  /** Checks the options, and starts the loops that they ask for. */
  EventLoopGroup startLoops() {
    Hv.checkRange("--port", port, 0, 65_535);
    Hv.checkRange("--threads", threads, 1, MAX_THREADS);
    try {
      return EventLoopGroup.start(threads);
    } catch (IllegalStateException noSuchDriver) {
      // -Dhv.driver is an option like the others, and a wrong one deserves no stack trace.
      throw new IllegalArgumentException(noSuchDriver.getMessage(), noSuchDriver);
    }
  }

  /** Returns the host and the port that was bound, as a URL has them. */
  String address(int boundPort) {
    boolean bareIpv6 = host.contains(":") && !host.startsWith("[");
    return (bareIpv6 ? "[" + host + "]" : host) + ":" + boundPort;
  }
}
