package io.hv.bench.load;

import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Row;
import java.time.Duration;

/**
 * Yields the {@link Cost} of each of the {@code parts} of a message. Connecting and closing are
 * left out.
 */
public record PingPong(Dialogue dialogue, int connections, int parts) implements Row.Measurement {

  @Override
  public double[] take(Entrant server, Duration length) throws Exception {
    try (Clients clients = new Clients(dialogue)) {
      clients.connect(server.port(), connections);
      return Cores.asLoad(() -> Cost.of(server, () -> clients.pingPong(length) * parts));
    }
  }
}
