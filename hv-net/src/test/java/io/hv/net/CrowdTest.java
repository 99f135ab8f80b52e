package io.hv.net;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.sim.Simulation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Numbers at which work that grows with their square would hold up the build. */
class CrowdTest {
  @AutoClose private final Simulation sim = Simulation.seeded(6);
  private final EventLoop loop = sim.loop("client");
  private final TcpServer server =
      TcpServer.on(sim.loop("server")).handler((_, _) -> {}).listen("server", 1);

  @Test
  void aConnectionJoinsManyGroupsAndLeavesThemAsItCloses() {
    TcpConnection connection = sim.await(TcpClient.on(loop).connectOnce(server.address()));
    List<ConnectionGroup> topics = Stream.generate(ConnectionGroup::new).limit(100_000).toList();
    loop.execute(() -> topics.forEach(topic -> topic.add(connection)));
    sim.runFor(ZERO);
    assertThat(topics).allMatch(topic -> topic.size() == 1);

    connection.abort();
    sim.runFor(ZERO);
    assertThat(topics).allMatch(topic -> topic.size() == 0);
  }

  @Test
  void manyClientsOnOneLoopShutDown() {
    TcpClient.Builder builder = TcpClient.on(loop).handler((_, _) -> {});
    List<TcpClient> clients =
        Stream.generate(() -> builder.connect(server.address())).limit(10_000).toList();
    sim.runUntil(() -> server.connectionCount() == clients.size());

    var gone = clients.stream().map(client -> client.shutdown(ofSeconds(1))).toList();
    sim.runFor(ofSeconds(1));
    assertThat(gone).allMatch(future -> future.isDone());
    assertThat(server.connectionCount()).isZero();
  }
}
