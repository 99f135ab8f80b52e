package io.hv.bench.load;

import static io.hv.bench.harness.Target.times;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import java.util.List;

/** The heap that a connection holds once it has carried a message and fallen quiet. */
public final class Idle {
  private static final int CONNECTIONS = 9_000;

  private Idle() {}

  /** A row for hv and Netty. */
  public static Heat heat(String name, String kind, List<Contender> servers, Dialogue dialogue) {
    Row row =
        new Row(
            name,
            "heap for each of 9,000 idle " + kind,
            (server, _) -> heap(server, dialogue),
            new Figure("B", times(2, "netty")));
    return Heat.cold(servers, List.of(row));
  }

  private static double[] heap(Entrant server, Dialogue dialogue) throws Exception {
    try (Clients clients = new Clients(dialogue)) {
      clients.connect(server.port(), 100); // These pay for what is set up only once.
      double before = server.liveHeap();
      clients.connect(server.port(), CONNECTIONS);
      return new double[] {(server.liveHeap() - before) / CONNECTIONS};
    }
  }
}
