package io.hv.sim;

import static java.net.StandardSocketOptions.IP_MULTICAST_LOOP;
import static java.net.StandardSocketOptions.SO_BROADCAST;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.driver.DatagramSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DatagramTest {
  private static final String GROUP = "239.1.2.3";
  private static final List<String> NUMBERS =
      IntStream.range(100, 300).mapToObj(Integer::toString).toList();

  @AutoClose private final Simulation sim = Simulation.seeded(9);
  private final Machine sender = new Machine(sim, "sender");

  private DatagramSocket bind(String host, Map<SocketOption<?>, Object> options)
      throws IOException {
    Machine machine = new Machine(sim, host);
    return machine.driver().bind(machine.at("0.0.0.0", 53), options);
  }

  private DatagramSocket member(String host, Map<SocketOption<?>, Object> options)
      throws IOException {
    DatagramSocket socket = bind(host, options);
    socket.join(
        InetAddress.ofLiteral(GROUP),
        NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()));
    return socket;
  }

  private void send(DatagramSocket from, String to, List<String> texts) throws IOException {
    for (String text : texts) {
      from.send(sender.bytes(text), sender.at(to, 53));
    }
    sim.runFor(ofSeconds(1));
  }

  private static List<String> received(DatagramSocket socket) throws IOException {
    List<String> texts = new ArrayList<>();
    ByteBuffer buffer = ByteBuffer.allocate(100);
    while (socket.receive(buffer.clear()) != null) {
      texts.add(UTF_8.decode(buffer.flip()).toString());
    }
    return texts;
  }

  @Test
  void theReceiverSeesAnAddressThatItCanReplyTo() throws IOException {
    DatagramSocket to = bind("a", Map.of());
    send(bind("sender", Map.of()), "a", List.of(""));

    assertThat(to.receive(ByteBuffer.allocate(1))).isEqualTo(sender.at("sender", 53));
  }

  @Test
  void latencyReordersAndLossLoses() throws IOException {
    DatagramSocket from = bind("sender", Map.of());
    DatagramSocket to = bind("a", Map.of());
    sim.network().latency(ofMillis(1), ofMillis(50));

    send(from, "a", NUMBERS);
    assertThat(received(to)).containsExactlyInAnyOrderElementsOf(NUMBERS).isNotEqualTo(NUMBERS);

    sim.network().datagramLoss(0.25);
    send(from, "a", NUMBERS);
    assertThat(received(to)).hasSizeBetween(125, 175);
  }

  @Test
  void aFullReceiveBufferDropsTheNewest() throws IOException {
    DatagramSocket to = bind("a", Map.of(SO_RCVBUF, 90));

    send(bind("sender", Map.of()), "a", NUMBERS);

    assertThat(received(to)).containsExactly("100", "101", "102");
  }

  @Test
  void multicastReachesMembersButNotAcrossAPartition() throws IOException {
    DatagramSocket from = member("sender", Map.of());
    DatagramSocket near = member("near", Map.of());
    DatagramSocket far = member("far", Map.of());
    DatagramSocket stranger = bind("stranger", Map.of());

    sim.network().partition("sender", "far");
    send(from, GROUP, List.of("during"));
    sim.network().heal("sender", "far");
    send(from, GROUP, List.of("after"));

    assertThat(received(from)).containsExactly("during", "after");
    assertThat(received(near)).containsExactly("during", "after");
    assertThat(received(far)).containsExactly("after");
    assertThat(received(stranger)).isEmpty();
  }

  @Test
  void multicastLoopCanBeTurnedOff() throws IOException {
    DatagramSocket from = member("sender", Map.of(IP_MULTICAST_LOOP, false));

    send(from, GROUP, List.of("hello"));

    assertThat(received(from)).isEmpty();
  }

  @Test
  void broadcastNeedsItsOption() throws IOException {
    DatagramSocket plain = bind("a", Map.of());

    send(bind("sender", Map.of(SO_BROADCAST, true)), "255.255.255.255", List.of("all"));

    assertThat(received(plain)).containsExactly("all");
    assertThatThrownBy(() -> send(plain, "255.255.255.255", List.of("all")))
        .hasMessage("Permission denied");
  }

  @Test
  void aDatagramThatIsTooLongIsRefused() {
    assertThatThrownBy(() -> send(bind("a", Map.of()), "a", List.of("x".repeat(65_508))))
        .hasMessage("Message too long");
  }
}
