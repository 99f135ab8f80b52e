package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hv.loop.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UDP on a real driver, against the JDK's channels on the loopback interface. */
class UdpSocketTest {
  private static final String HOST = "127.0.0.1";

  private final BlockingQueue<Throwable> errors = new LinkedBlockingQueue<>();
  private final EventLoop loop = EventLoop.builder().onError(errors::add).start();
  private final DatagramChannel peer = DatagramChannel.open().bind(Addresses.of(HOST, 0));
  private final InetSocketAddress peerAddress = (InetSocketAddress) peer.getLocalAddress();

  UdpSocketTest() throws IOException {}

  @AfterEach
  void closeAll() throws IOException {
    peer.close();
    loop.close();
    assertThat(errors).isEmpty();
  }

  private UdpSocket.Builder echo() {
    return UdpSocket.on(loop).handler((self, in, from) -> self.send(in, from));
  }

  private byte[] receive() throws IOException {
    ByteBuffer into = ByteBuffer.allocate(1 << 16);
    peer.receive(into);
    return Arrays.copyOf(into.array(), into.position());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 1472, 65_507})
  void echoesADatagramWhole(int size) throws IOException {
    byte[] datagram = new byte[size];
    new Random(size).nextBytes(datagram);
    UdpSocket socket = echo().option(StandardSocketOptions.SO_SNDBUF, 1 << 17).bind("localhost", 0);

    peer.send(ByteBuffer.wrap(datagram), socket.address());

    assertThat(receive()).isEqualTo(datagram);
  }

  @Test
  void sendsFromAnotherThreadKeepTheirOrderAndSurviveAClose() throws IOException {
    byte[] reused = new byte[1];
    try (UdpSocket socket = UdpSocket.on(loop).bind(HOST, 0)) {
      for (; reused[0] < 50; reused[0]++) {
        assertThat(socket.send(reused, peerAddress)).isTrue();
      }
    }

    for (int i = 0; i < 50; i++) {
      assertThat(receive()).containsExactly(i);
    }
  }

  @Test
  void aFullQueueRefusesEvenEmptyDatagramsUntilItDrains() throws IOException {
    UdpSocket socket = UdpSocket.on(loop).sendQueueLimit(1280).bind(HOST, 0);
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    loop.execute(released::join);
    int accepted = 0;
    for (int i = 0; i < 100; i++) {
      accepted += socket.send("", peerAddress) ? 1 : 0;
    }
    released.complete(true);

    assertThat(accepted).isEqualTo(10);
    for (int i = 0; i < accepted; i++) {
      assertThat(receive()).isEmpty();
    }
    assertThat(socket.send("again", peerAddress)).isTrue();
    assertThat(receive()).asString(UTF_8).isEqualTo("again");
  }

  @Test
  void aRefusedDatagramCostsOnlyItself() throws Exception {
    BlockingQueue<InetSocketAddress> failed = new LinkedBlockingQueue<>();
    UdpSocket socket = UdpSocket.on(loop).onSendFailure((to, _) -> failed.add(to)).bind(HOST, 0);
    InetSocketAddress portZero = Addresses.of(HOST, 0);

    socket.send(new byte[65_508], peerAddress);
    socket.send("lost", portZero);
    socket.send("next", peerAddress);

    assertThat(receive()).asString(UTF_8).isEqualTo("next");
    assertThat(failed.take()).isEqualTo(peerAddress);
    assertThat(failed.take()).isEqualTo(portZero);
  }

  @Test
  void aThrowCostsOneDatagram() throws Exception {
    UdpSocket socket =
        UdpSocket.on(loop)
            .handler((self, in, from) -> self.send("got " + in.readInt(), from))
            .bind(HOST, 0);

    peer.send(ByteBuffer.allocate(3), socket.address());
    peer.send(ByteBuffer.allocate(4).putInt(0, 7), socket.address());

    assertThat(receive()).asString(UTF_8).isEqualTo("got 7");
    assertThat(errors.take()).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void closingFreesThePortAndRefusesSends() throws IOException {
    UdpSocket socket = echo().bind(HOST, 0);

    socket.close();
    socket.close();

    assertThat(socket.isOpen()).isFalse();
    assertThat(socket.send("late", peerAddress)).isFalse();
    DatagramChannel.open().bind(socket.address()).close();
  }

  @Test
  void theEndOfItsLoopClosesIt() throws IOException {
    UdpSocket socket = echo().bind(HOST, 0);

    loop.close();

    assertThat(socket.isOpen()).isFalse();
    assertThat(socket.send("late", peerAddress)).isFalse();
    socket.close();
    DatagramChannel.open().bind(socket.address()).close();
  }

  @Test
  void mistakesAreNamed() throws IOException {
    UdpSocket socket = echo().bind(HOST, 0);
    NetworkInterface loopback = loopback();

    assertThatThrownBy(() -> echo().bind(HOST, socket.port()))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageStartingWith(
            "cannot bind to 127.0.0.1:%d: address already in use", socket.port());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> socket.send("x", InetSocketAddress.createUnresolved("localhost", 9)))
        .withMessageContaining("localhost:9, which is unresolved");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> socket.send(new byte[70_000], peerAddress))
        .withMessageContaining("70000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> echo().join(peerAddress.getAddress(), loopback))
        .withMessageContaining("127.0.0.1 is no multicast group");
  }

  @Test
  void membersOfAGroupShareAPortAndAllHearIt() throws Exception {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "multicast on loopback");
    InetAddress group = InetAddress.ofLiteral("239.255.72.86");
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    UdpSocket.Builder member =
        UdpSocket.on(loop)
            .option(StandardSocketOptions.IP_MULTICAST_TTL, 0)
            .join(group, loopback())
            .handler((_, in, _) -> heard.add(in.readString()));
    UdpSocket first = member.bind("0.0.0.0", 0);
    member.bind("0.0.0.0", first.port());

    first.send("hello", new InetSocketAddress(group, first.port()));

    assertThat(heard.take()).isEqualTo("hello");
    assertThat(heard.take()).isEqualTo("hello");
  }

  private static NetworkInterface loopback() throws IOException {
    return NetworkInterface.getByInetAddress(InetAddress.ofLiteral(HOST));
  }
}
