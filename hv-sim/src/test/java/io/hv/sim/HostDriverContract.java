package io.hv.sim;

import static java.net.StandardSocketOptions.IP_MULTICAST_IF;
import static java.net.StandardSocketOptions.IP_MULTICAST_LOOP;
import static java.net.StandardSocketOptions.IP_MULTICAST_TTL;
import static java.net.StandardSocketOptions.IP_TOS;
import static java.net.StandardSocketOptions.SO_KEEPALIVE;
import static java.net.StandardSocketOptions.SO_RCVBUF;
import static java.net.StandardSocketOptions.SO_REUSEPORT;
import static java.net.StandardSocketOptions.SO_SNDBUF;
import static java.net.StandardSocketOptions.TCP_NODELAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPCOUNT;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPIDLE;
import static jdk.net.ExtendedSocketOptions.TCP_KEEPINTERVAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What the drivers on a real machine promise besides. */
abstract class HostDriverContract extends DriverContract {
  @Test
  void offloadedWorkRunsOnAVirtualThreadAndCanWakeThePoll() {
    CompletableFuture<Thread> worker = new CompletableFuture<>();
    driver.offload(
        () -> {
          worker.complete(Thread.currentThread());
          driver.wake();
        });

    runUntil(worker::isDone);

    assertThat(worker.join().isVirtual()).isTrue();
  }

  @Test
  void wakeSurvivesTheCloseOfAListener() throws IOException {
    Listener listener = listen();
    driver.wake();
    listener.close();

    poll(driver, Driver.FOREVER);

    assertThat(driver.dispatch()).isFalse();
  }

  @Test
  void deadlineIsKeptWhenAnEarlierOneExpiredUnseen() {
    long first = driver.nanoTime() + MILLISECONDS.toNanos(1);
    driver.wake();
    poll(driver, first);
    while (driver.nanoTime() < first + MILLISECONDS.toNanos(5)) {
      poll(driver, Driver.NO_WAIT);
    }

    assertThat(runBriefly()).isLessThan(5);
  }

  @Test
  void interruptFlagNeitherSpinsNorClosesAnythingAndStaysSet() throws IOException {
    Path path = Files.writeString(folder.resolve("text"), "text");
    Thread.currentThread().interrupt();
    try (FileHandle file = driver.openFile(path)) {
      Pair pair = pair();
      assertThat(runBriefly()).isLessThan(5);
      assertThat(file.read(empty(), 0)).isEqualTo(4);
      assertThat(pair.server().sendFile(file, 0, 4)).isEqualTo(4);
      assertThat(read(pair.client(), 4)).isEqualTo("text");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void closedDriverThrowsRatherThanTouchFreedMemory() throws IOException {
    Listener listener = listen();
    connect(listener.localAddress());
    awaitReadable(listener);
    ByteBuffer buffer = empty();
    try (Socket unwatched = listener.accept(driver);
        FileHandle file = driver.openFile(Files.writeString(folder.resolve("text"), "text"))) {
      driver.close();

      assertThatIllegalStateException().isThrownBy(() -> buffer.get(0));
      assertThatIllegalStateException().isThrownBy(() -> driver.poll(Driver.NO_WAIT));
      assertThatIllegalStateException().isThrownBy(() -> unwatched.watch((_, _) -> {}));
      assertThatThrownBy(() -> unwatched.write(buffer)).isInstanceOf(Exception.class);
      assertThatThrownBy(() -> file.read(buffer, 0)).isInstanceOf(Exception.class);
    }
  }

  @Test
  void callbackMayCloseTheDriver() throws IOException {
    Pair pair = pair();
    for (Socket socket : List.of(pair.client(), pair.server())) {
      calls(socket).writable = 0;
      calls(socket).then = driver::close;
      socket.interest(false, true);
    }

    runUntil(() -> calls(pair.client()).writable + calls(pair.server()).writable > 0);

    assertThat(calls(pair.client()).writable + calls(pair.server()).writable).isEqualTo(1);
  }

  @Test
  void wildcardTakesBothFamiliesAndSocketsKnowTheirOwnAddress() throws IOException {
    InetAddress six = InetAddress.ofLiteral("::1");
    assumeTrue(NetworkInterface.getByInetAddress(six) != null, "this machine has IPv6");
    Listener listener = watched(driver.listen(new InetSocketAddress("0.0.0.0", 0), Map.of()));
    int port = ((InetSocketAddress) listener.localAddress()).getPort();

    for (InetAddress ip : List.of(InetAddress.ofLiteral("127.0.0.1"), six)) {
      Socket client = connect(new InetSocketAddress(ip, port));
      Socket server = accept(listener);
      assertThat(server.localAddress()).isEqualTo(new InetSocketAddress(ip, port));
      assertThat(server.remoteAddress()).isEqualTo(client.localAddress());
    }
    assertThat(pair(listener).client().remoteAddress())
        .isEqualTo(new InetSocketAddress(host(), port));
  }

  @Test
  void wildcardDatagramSocketAnswersAnIpv4Sender() throws IOException {
    DatagramSocket server = watched(driver.bind(new InetSocketAddress(0), Map.of()));
    DatagramSocket client = watched(driver.bind(anyPort(), Map.of()));
    InetSocketAddress target = new InetSocketAddress(host(), portOf(server));

    client.send(holding("echo"), target);
    awaitReadable(server);
    InetSocketAddress sender = server.receive(empty());
    server.send(driver.ioBuffer().flip(), sender);
    awaitReadable(client);

    assertThat(client.receive(empty())).isEqualTo(target);
    assertThat(received()).asString(UTF_8).isEqualTo("echo");
  }

  @Test
  void datagramThatCannotBeSentFailsAndSparesTheSocket() throws IOException {
    DatagramSocket socket = watched(driver.bind(anyPort(), Map.of()));
    InetSocketAddress self = (InetSocketAddress) socket.localAddress();

    assertThatIOException().isThrownBy(() -> socket.send(empty().limit(70_000), self));
    assertThatIOException()
        .isThrownBy(
            () ->
                socket.send(
                    holding("x"),
                    new InetSocketAddress(InetAddress.ofLiteral("::1"), self.getPort())));
    assertThat(socket.send(holding("x"), self)).isTrue();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void multicastReachesMembersAlone() throws IOException {
    NetworkInterface loopback = NetworkInterface.getByInetAddress(host());
    InetAddress group = InetAddress.ofLiteral("239.255.77.77");
    DatagramSocket member = driver.bind(new InetSocketAddress(0), Map.of(SO_REUSEPORT, true));
    member.join(group, loopback);
    member.join(group, loopback);
    watched(member);
    DatagramSocket outsider =
        watched(driver.bind(new InetSocketAddress(portOf(member)), Map.of(SO_REUSEPORT, true)));
    Map<SocketOption<?>, Object> thisMachineOnly =
        Map.of(IP_MULTICAST_IF, loopback, IP_MULTICAST_TTL, 0, IP_MULTICAST_LOOP, true);
    DatagramSocket sender = watched(driver.bind(anyPort(), thisMachineOnly));

    sender.send(holding("all"), new InetSocketAddress(group, portOf(member)));
    awaitReadable(member);

    assertThat(member.receive(empty())).isEqualTo(sender.localAddress());
    assertThat(outsider.receive(empty())).isNull();
    assertThatIOException().isThrownBy(() -> member.join(host(), loopback));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void listenersOptionsHoldForAcceptedSockets() throws IOException {
    Map<SocketOption<?>, Object> options =
        Map.of(
            SO_SNDBUF, 8192,
            SO_RCVBUF, 8192,
            SO_REUSEPORT, true,
            SO_KEEPALIVE, true,
            TCP_NODELAY, true,
            IP_TOS, 0x10,
            TCP_KEEPIDLE, 30,
            TCP_KEEPINTERVAL, 5,
            TCP_KEEPCOUNT, 3);
    Listener listener = watched(driver.listen(anyPort(), options));
    Socket client = watched(driver.connect(listener.localAddress(), options));
    Socket server = accept(listener);
    awaitWritable(client);
    client.finishConnect();

    assertThat(server.write(empty())).isLessThan(100_000);
    assertThat(client.write(empty())).isLessThan(100_000);
    assertThat(watched(driver.listen(listener.localAddress(), options)).localAddress())
        .isEqualTo(listener.localAddress());
  }

  @Test
  void unixDomainSocketCarriesBytesAndItsFileGoesWithIt() throws IOException {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
    Listener listener = watched(driver.listen(address, Map.of(SO_SNDBUF, 8192)));
    Pair pair = pair(listener);
    listener.close();

    write(pair.client(), "local");
    assertThat(read(pair.server(), 5)).isEqualTo("local");
    assertThat(pair.server().write(empty())).isLessThan(100_000);
    assertThat(pair.client().remoteAddress()).isEqualTo(address);
    assertThat(pair.server().localAddress()).isEqualTo(address);
    assertThat(pair.server().remoteAddress()).isEqualTo(UnixDomainSocketAddress.of(""));
    assertThat(address.getPath()).doesNotExist();
    assertThatIOException().isThrownBy(() -> connect(address));
    pair.server().reset();
  }

  @Test
  void staleSocketFileIsReplacedButNoOtherFile() throws IOException {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
    ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address).close();
    Path notes = Files.writeString(folder.resolve("notes"), "keep");

    watched(driver.listen(address, Map.of()));

    assertThatThrownBy(() -> driver.listen(address, Map.of())).isInstanceOf(BindException.class);
    assertThat(connect(address).remoteAddress()).isEqualTo(address);
    assertThatThrownBy(() -> driver.listen(UnixDomainSocketAddress.of(notes), Map.of()))
        .isInstanceOf(BindException.class);
    assertThat(notes).hasContent("keep");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void closingListenerSparesAFileThatHasTakenItsName() throws IOException {
    Path path = folder.resolve("s");
    Listener listener = driver.listen(UnixDomainSocketAddress.of(path), Map.of());
    Files.delete(path);
    Files.writeString(path, "keep");

    listener.close();

    assertThat(path).hasContent("keep");
  }

  @Test
  void socketPathThatIsTooLongIsRefused() {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("x".repeat(200)));

    assertThatIOException()
        .isThrownBy(() -> driver.listen(address, Map.of()))
        .withMessageContaining("path");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void namedPipeIsRefusedWithoutWaitingForAWriter() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

    assertThatIOException()
        .isThrownBy(() -> driver.openFile(pipe))
        .withMessageContaining("not a regular file");
  }

  @Test
  void fileInsideAnArchiveCanBeSent() throws IOException {
    Pair pair = pair();
    try (FileSystem zip =
            FileSystems.newFileSystem(folder.resolve("a.zip"), Map.of("create", true));
        FileHandle file = driver.openFile(Files.writeString(zip.getPath("a"), "0123456789"))) {
      assertThat(pair.server().sendFile(file, 2, 3)).isEqualTo(3);
      assertThat(pair.server().sendFile(file, 10, 3)).isEqualTo(-1);
    }

    assertThat(read(pair.client(), 3)).isEqualTo("234");
  }

  @Test
  void sendingAFileAfterTheOutputHasEndedFailsWithoutASignal() throws IOException {
    Socket socket = pair().server();
    socket.shutdownOutput();

    try (FileHandle file = driver.openFile(Files.writeString(folder.resolve("text"), "text"))) {
      assertThatIOException().isThrownBy(() -> socket.sendFile(file, 0, 4));
      assertThatIOException().isThrownBy(() -> socket.write(holding("text")));
    }
  }

  private static int portOf(DatagramSocket socket) {
    return ((InetSocketAddress) socket.localAddress()).getPort();
  }
}
