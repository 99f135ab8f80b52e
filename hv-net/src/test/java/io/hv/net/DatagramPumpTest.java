package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.DatagramSocket;
import io.hv.sim.Simulation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** UDP on simulated time, with what a loopback interface never does: delay, loss and no room. */
class DatagramPumpTest {
  private static final InetSocketAddress TO = Addresses.of("127.0.0.1", 9);

  private final Simulation sim = Simulation.seeded(3);
  private final EventLoop loop = sim.loop("server");
  private final List<String> log = new ArrayList<>();
  private final Narrow narrow = new Narrow();
  private final DatagramPump pump = new DatagramPump(loop, narrow, 300, (_, _) -> {}, (_, _) -> {});

  @AfterEach
  void closeSimulation() {
    sim.close();
  }

  @Test
  void aRequestThatIsRepeatedGetsThroughALossyNetwork() {
    UdpSocket server =
        UdpSocket.on(loop).handler((self, in, from) -> self.send(in, from)).bind("server", 7);
    UdpSocket client =
        UdpSocket.on(sim.loop("client"))
            .handler((_, in, from) -> log.add(in.readString() + " from " + from.getPort()))
            .bind("0.0.0.0", 0);
    sim.network().latency(ofMillis(1), ofMillis(40)).datagramLoss(0.8);

    client.loop().runEvery(ofSeconds(1), () -> client.send("ping", server.address()));
    sim.runUntil(() -> !log.isEmpty());

    assertThat(log).containsExactly("ping from 7");
  }

  @Test
  void multicastReachesTheMembersThatAreNotCutOff() throws SocketException {
    InetAddress group = InetAddress.ofLiteral("239.1.2.3");
    NetworkInterface any = NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress());
    for (String host : List.of("near", "far")) {
      UdpSocket.on(sim.loop(host))
          .join(group, any)
          .handler((_, in, _) -> log.add(host + " " + in.readString()))
          .bind("0.0.0.0", 5000);
    }
    UdpSocket sender = UdpSocket.on(loop).bind("server", 0);

    sim.network().partition("server", "far");
    sender.send("one", new InetSocketAddress(group, 5000));
    sim.runFor(ofSeconds(1));
    sim.network().heal("server", "far");
    sender.send("two", new InetSocketAddress(group, 5000));
    sim.runFor(ofSeconds(1));

    assertThat(log).containsExactlyInAnyOrder("near one", "near two", "far two");
  }

  @Test
  void aSocketThatAlwaysHasInputLeavesRoomForTasks() {
    UdpSocket socket =
        UdpSocket.on(loop)
            .handler(
                (self, in, _) -> {
                  log.add(in.readString());
                  loop.execute(self::close);
                })
            .bind("127.0.0.1", 0);

    loop.execute(
        () -> {
          for (int i = 0; i < 200; i++) {
            socket.send("x", socket.address());
          }
        });
    sim.runFor(ofSeconds(1));

    assertThat(log).hasSizeBetween(1, 64);
  }

  @Test
  void nothingIsDeliveredAfterACloseAndTheBufferDies() {
    List<Buffer> kept = new ArrayList<>();
    UdpSocket socket =
        UdpSocket.on(loop)
            .handler(
                (self, in, _) -> {
                  kept.add(in);
                  self.close();
                })
            .bind("127.0.0.1", 0);

    socket.send("one", socket.address());
    socket.send("two", socket.address());
    sim.runFor(ofSeconds(1));

    assertThat(kept).hasSize(1);
    assertThatIllegalStateException().isThrownBy(kept.getFirst()::readString);
  }

  @Test
  void datagramsWaitForRoomInOrderUpToTheLimit() {
    assertThat(sendOnLoop("a", "b", "c", "d")).containsExactly(true, true, true, false);
    assertThat(narrow.wantsRoom).isTrue();

    narrow.room = 10;
    assertThat(sendOnLoop("e")).containsExactly(false);
    announceRoom();
    sendOnLoop("f");

    assertThat(log).containsExactly("a", "b", "c", "f");
    assertThat(narrow.wantsRoom).isFalse();
  }

  @Test
  void aShutdownWaitsForTheQueue() {
    sendOnLoop("a", "b");
    CompletableFuture<Void> closed = pump.shutdown(ofSeconds(5));
    sim.runFor(ofSeconds(1));
    assertThat(closed).isNotDone();

    narrow.room = 10;
    announceRoom();

    assertThat(closed).isCompleted();
    assertThat(log).containsExactly("a", "b", "closed");
  }

  @Test
  void aShutdownDropsWhatIsLeftAfterItsGrace() {
    sendOnLoop("a");

    sim.await(pump.shutdown(ofSeconds(5)));

    assertThat(sim.elapsed()).isEqualTo(ofSeconds(5));
    assertThat(log).containsExactly("closed");
  }

  private List<Boolean> sendOnLoop(String... letters) {
    List<Boolean> accepted = new ArrayList<>();
    for (String letter : letters) {
      loop.execute(() -> accepted.add(pump.send(letter.getBytes(UTF_8), 0, 1, TO)));
    }
    sim.runFor(ZERO);
    return accepted;
  }

  private void announceRoom() {
    loop.execute(() -> pump.onReady(false, true));
    sim.runFor(ZERO);
  }

  /** A socket with room for as many datagrams as the test says. */
  private final class Narrow implements DatagramSocket {
    int room;
    boolean wantsRoom;

    @Override
    public boolean send(ByteBuffer from, InetSocketAddress to) {
      if (room == 0) {
        return false;
      }
      room--;
      return log.add(UTF_8.decode(from).toString());
    }

    @Override
    public void interest(boolean read, boolean write) {
      wantsRoom = write;
    }

    @Override
    public void close() {
      log.add("closed");
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer into) {
      return null;
    }

    @Override
    public void join(InetAddress group, NetworkInterface on) {}

    @Override
    public void watch(Callback callback) {}

    @Override
    public SocketAddress localAddress() {
      return TO;
    }
  }
}
