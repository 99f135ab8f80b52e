package io.hv.net;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final int KIB = 1024;

  @AutoClose private final Simulation sim = Simulation.seeded(1);
  private final TcpClient.Builder clients = TcpClient.on(sim.loop("client")).handler((_, _) -> {});
  private final List<Throwable> shed = new ArrayList<>();

  /** Leaves its input unread, unless a test overrides that. */
  private class Hoarder implements ConnectionHandler {
    @Override
    public void onMessage(TcpConnection connection, Buffer in) {}

    @Override
    public void onClose(TcpConnection connection, Throwable cause) {
      if (cause != null) {
        shed.add(cause);
      }
    }
  }

  private TcpServer listen(int loops, ConnectionHandler handler) {
    return TcpServer.on(sim.loops("server", loops))
        .memoryBudget(1024 * KIB)
        .handler(handler)
        .listen("server", 1);
  }

  private TcpConnection send(int bytes) {
    TcpConnection client = sim.await(clients.connectOnce("server", 1));
    client.send(new byte[bytes]);
    sim.runFor(ofSeconds(1));
    return client;
  }

  @Test
  void unreadInputOfAllLoopsIsBoundedAndTheOldestGoFirst() {
    TcpServer server = listen(4, new Hoarder());

    List<TcpConnection> all = IntStream.range(0, 100).mapToObj(_ -> send(30 * KIB)).toList();

    assertThat(server.connectionCount()).isBetween(10, 1024 / 30);
    assertThat(all.subList(0, 60)).noneMatch(TcpConnection::isOpen);
    assertThat(all.subList(95, 100)).allMatch(TcpConnection::isOpen);
    assertThat(shed.getFirst()).hasMessage("the server's memory budget of 1048576 bytes is spent");
  }

  @Test
  void oneLoopMayUseItAllUntilAnotherNeedsSome() {
    listen(2, new Keeper());
    TcpConnection large = send(1000 * KIB);
    assertThat(large.isOpen()).isTrue();

    TcpConnection small = send(50 * KIB);

    assertThat(large.isOpen()).isFalse();
    assertThat(small.isOpen()).isTrue();
  }

  @Test
  void handlerIsToldAndMaySayWhy() {
    listen(1, new Keeper());
    Recorder clientSide = new Recorder();
    clients.handler(clientSide);

    send(1100 * KIB);

    assertThat(clientSide.text()).isEqualTo("full");
    assertThat(clientSide.closed).isCompletedWithValue(null);
  }

  @Test
  void peersThatNeverReadAreResetAndOneThatHoldsNothingIsSpared() {
    listen(
        1,
        new Hoarder() {
          @Override
          public void onMessage(TcpConnection connection, Buffer in) {
            connection.send(new byte[in.readBytes().length * 800 * KIB]);
          }
        });
    TcpConnection quiet = send(0);
    for (int i = 0; i < 10; i++) {
      TcpConnection deaf = sim.await(clients.connectOnce("server", 1));
      deaf.pauseReading();
      deaf.send("x");
    }
    sim.runFor(ofSeconds(1));

    assertThat(shed.size()).isBetween(8, 9);
    assertThat(quiet.isOpen()).isTrue();
  }

  @Test
  void memoryThatIsGivenBackIsNotCounted() {
    TcpServer.on(sim.loop("server"))
        .memoryBudget(1024 * KIB)
        .framing(Framing.fixedSize(200 * KIB))
        .handler(new Hoarder())
        .listen("server", 1);

    for (int i = 0; i < 20; i++) {
      send(200 * KIB);
      send(100 * KIB).abort();
    }

    assertThat(shed).noneMatch(cause -> cause.getMessage().contains("budget"));
  }

  @Test
  void broadcastCountsAsLittleAsItCosts() {
    ConnectionGroup group = new ConnectionGroup();
    listen(
        1,
        new Hoarder() {
          @Override
          public void onOpen(TcpConnection connection) {
            group.add(connection);
          }
        });
    IntStream.range(0, 20).forEach(_ -> send(0).pauseReading());

    group.send(new byte[900 * KIB]);
    sim.runFor(ofSeconds(1));

    assertThat(group.size()).isEqualTo(20);
  }

  /** Reads its input, and claims to keep it. */
  private final class Keeper extends Hoarder {
    private final Map<TcpConnection, Long> kept = new ConcurrentHashMap<>();

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      kept.merge(connection, (long) in.readBytes().length, Long::sum);
    }

    @Override
    public long heldBytes(TcpConnection connection) {
      return kept.getOrDefault(connection, 0L);
    }

    @Override
    public void onOverload(TcpConnection connection) {
      connection.send("full");
    }
  }
}
