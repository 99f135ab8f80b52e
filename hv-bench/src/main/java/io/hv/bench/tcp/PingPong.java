package io.hv.bench.tcp;

import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Row;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.net.SocketFactory;

/**
 * Yields the server's CPU time and the elapsed time in microseconds, and the whole bytes that the
 * server allocates, for each of the {@code parts} of a message. Connecting and closing are left
 * out.
 */
record PingPong(
    Callable<SocketFactory> sockets, int connections, Supplier<byte[]> message, int parts)
    implements Row.Measurement {

  @Override
  public double[] take(Entrant server, Duration length) throws Exception {
    try (Clients clients = new Clients(message.get())) {
      clients.connect(sockets.call(), server.port(), connections);
      return Cores.asLoad(() -> measure(server, clients, length));
    }
  }

  private double[] measure(Entrant server, Clients clients, Duration length) throws Exception {
    double allocated = server.allocated();
    double cpu = server.cpuMicros();
    long start = System.nanoTime();
    double count = (double) clients.pingPong(length) * parts;
    double elapsed = (System.nanoTime() - start) / 1e3;
    return new double[] {
      (server.cpuMicros() - cpu) / count,
      elapsed / count,
      Math.rint((server.allocated() - allocated) / count)
    };
  }
}
