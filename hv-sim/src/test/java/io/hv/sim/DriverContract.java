package io.hv.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every driver promises, on real or on simulated time. */
abstract class DriverContract extends DriverFixture {
  @TempDir Path folder;

  @Test
  void pollSleepsUntilItsDeadlineWithoutSpinning() {
    for (long micros : new long[] {200, 900, 1_900, 20_000}) {
      assertThat(runUntil(driver.nanoTime() + MICROSECONDS.toNanos(micros))).isLessThan(5);
    }
  }

  @Test
  void deadlineThatHasPassedDoesNotWait() {
    for (long deadline : new long[] {Driver.NO_WAIT, driver.nanoTime(), driver.nanoTime() - 1}) {
      poll(driver, deadline);
      assertThat(driver.dispatch()).isFalse();
    }
  }

  @Test
  void deadlineMayMoveEitherWayBetweenPolls() {
    driver.wake();
    poll(driver, driver.nanoTime() + HOURS.toNanos(1));
    driver.dispatch();
    driver.wake();
    poll(driver, driver.nanoTime() + MILLISECONDS.toNanos(2));
    driver.dispatch();

    assertThat(runBriefly()).isLessThan(5);
  }

  @Test
  void wakeEndsTheNextPollAndIsThenUsedUp() {
    for (int i = 0; i < 3; i++) {
      driver.wake();
      driver.wake();
      poll(driver, Driver.FOREVER);
      assertThat(driver.dispatch()).isFalse();
    }
    assertThat(runBriefly()).isLessThan(5);
  }

  @Test
  void wakeAndCloseAreHarmlessAfterClose() {
    driver.close();
    driver.wake();
    driver.close();

    assertThat(anotherDriver().ioBuffer().capacity()).isEqualTo(Driver.IO_BUFFER_BYTES);
  }

  @Test
  void bytesTravelBothWays() throws IOException {
    Pair pair = pair();
    assertThat(pair.server().read(empty())).isZero();

    write(pair.client(), "ping");
    assertThat(read(pair.server(), 4)).isEqualTo("ping");
    write(pair.server(), "pong");
    assertThat(read(pair.client(), 4)).isEqualTo("pong");
  }

  @Test
  void watchingAgainReplacesTheCallbackAndKeepsTheInterest() throws IOException {
    Pair pair = pair();
    AtomicBoolean heard = new AtomicBoolean();
    pair.server().interest(true, false);
    pair.server().watch((readable, _) -> heard.set(readable));

    write(pair.client(), "ping");
    runUntil(heard::get);
  }

  @Test
  void bufferIsUsedFromPositionToLimit() throws IOException {
    Pair pair = pair();
    ByteBuffer buffer = holding("..xy..").position(2).limit(4);
    assertThat(pair.client().write(buffer)).isEqualTo(2);
    assertThat(buffer.position()).isEqualTo(4);
    awaitReadable(pair.server());

    assertThat(pair.server().read(empty().limit(0))).isZero();
    assertThat(pair.server().read(holding("ab_").position(2))).isEqualTo(1);
    assertThat(received()).asString(UTF_8).isEqualTo("abx");
  }

  @Test
  void addressesMatchAndOutliveTheClose() throws IOException {
    Listener listener = listen();
    Pair pair = pair(listener);
    pair.client().close();
    pair.server().close();
    listener.close();

    assertThat(pair.client().remoteAddress()).isEqualTo(listener.localAddress());
    assertThat(pair.server().localAddress()).isEqualTo(listener.localAddress());
    assertThat(pair.server().remoteAddress()).isEqualTo(pair.client().localAddress());
  }

  @Test
  void addressIsTakenUntilItsListenerCloses() throws IOException {
    Listener listener = listen();
    SocketAddress address = listener.localAddress();
    pair(listener).server().close();
    listener.interest(true, false);
    runBriefly();
    assertThat(listener.accept(driver)).isNull();
    assertThatThrownBy(() -> driver.listen(address, Map.of())).isInstanceOf(BindException.class);

    listener.close();

    assertThat(watched(driver.listen(address, Map.of())).localAddress()).isEqualTo(address);
  }

  @Test
  void connectIsRefusedWhereNobodyListens() throws IOException {
    Listener listener = listen();
    listener.close();

    assertThatThrownBy(() -> connect(listener.localAddress())).isInstanceOf(ConnectException.class);
  }

  @Test
  void optionOfAnotherKindOfSocketIsRefused() {
    assertThatThrownBy(
            () -> driver.listen(anyPort(), Map.of(StandardSocketOptions.SO_BROADCAST, true)))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(
            () -> driver.bind(anyPort(), Map.of(StandardSocketOptions.TCP_NODELAY, true)))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @Test
  void badOptionOrAddressIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> driver.listen(anyPort(), Map.of(StandardSocketOptions.SO_SNDBUF, -1)))
        .withMessageStartingWith("SO_SNDBUF is -1, but must be from 0");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> driver.listen(anyPort(), Map.of(StandardSocketOptions.TCP_NODELAY, "yes")))
        .withMessage("TCP_NODELAY is yes, but must be of type Boolean");
    assertThatThrownBy(() -> driver.listen(anyPort(), Map.of(StandardSocketOptions.SO_LINGER, 5)))
        .hasMessageStartingWith("a TCP socket has no option SO_LINGER");
    assertThatThrownBy(() -> driver.listen(InetSocketAddress.createUnresolved("x", 0), Map.of()))
        .isInstanceOf(UnresolvedAddressException.class);
  }

  @Test
  void readyChannelIsCalledInEveryTurnForItsInterestAlone() throws IOException {
    Pair pair = pair();
    Calls calls = calls(pair.server());
    write(pair.client(), "x");
    pair.server().interest(true, false);

    runUntil(() -> calls.readable == 3);
    assertThat(calls.writable).isZero();

    pair.server().interest(true, true);
    runUntil(() -> calls.writable == 2);
    assertThat(calls.readable).isEqualTo(5);
  }

  @Test
  void channelWithoutInterestStaysSilentAfterAReset() throws IOException {
    Pair pair = pair();
    pair.server().interest(true, false);
    runBriefly();
    pair.server().interest(false, false);
    pair.client().reset();

    assertThat(runBriefly()).isLessThan(10);
    assertThat(calls(pair.server()).readable).isZero();
    assertThatIOException().isThrownBy(() -> readToEnd(pair.server()));
  }

  @Test
  void channelThatIsClosedOrLosesInterestDuringATurnIsLeftOut() throws IOException {
    List<Socket> sockets = List.of(pair().server(), pair().server(), pair().server());
    for (Socket socket : sockets) {
      socket.interest(false, true);
      calls(socket).then =
          () -> {
            sockets.get(0).interest(false, false);
            sockets.get(1).close();
            sockets.get(2).close();
          };
    }

    runUntil(() -> sockets.stream().anyMatch(socket -> calls(socket).writable > 0));
    runBriefly();

    assertThat(sockets.stream().mapToInt(socket -> calls(socket).writable).sum()).isEqualTo(1);
  }

  @Test
  void newChannelGetsNoEventOfOneClosedInTheSameTurn() throws IOException {
    List<Socket> old = List.of(pair().server(), pair().server());
    Listener listener = listen();
    for (Socket socket : old) {
      socket.interest(false, true);
    }
    connect(listener.localAddress());
    connect(listener.localAddress());
    runBriefly();
    poll(driver, Driver.NO_WAIT);

    old.forEach(Socket::close);
    List<Socket> fresh =
        List.of(watched(listener.accept(driver)), watched(listener.accept(driver)));
    fresh.forEach(socket -> socket.interest(true, true));

    assertThat(driver.dispatch()).isFalse();
  }

  @Test
  void manyReadyChannelsAreCalledInBoundedBatchesAndInRotation() throws IOException {
    Listener listener = listen();
    List<Calls> all = new ArrayList<>();
    List<Socket> sockets = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      Pair pair = pair(listener);
      sockets.addAll(List.of(pair.client(), pair.server()));
    }
    for (Socket socket : sockets) {
      calls(socket).writable = 0;
      all.add(calls(socket));
      socket.interest(false, true);
    }

    runUntil(() -> all.stream().anyMatch(calls -> calls.writable > 0));
    assertThat(all.stream().mapToInt(calls -> calls.writable).sum()).isLessThanOrEqualTo(512);
    runUntil(() -> all.stream().allMatch(calls -> calls.writable > 0));
    assertThat(all).allMatch(calls -> calls.writable <= 2);
  }

  @Test
  void fullSocketTakesNothingUntilThePeerReads() throws IOException {
    Pair pair = pair();
    long written = 0;
    for (int count; (count = pair.client().write(empty())) > 0; ) {
      written += count;
      assertThat(written).isLessThan(1 << 28);
    }

    assertThat(readBytes(pair.server(), written)).hasSize((int) written);
    awaitWritable(pair.client());
    write(pair.client(), "more");
    assertThat(read(pair.server(), 4)).isEqualTo("more");
  }

  @Test
  void halfClosedSocketStillReceives() throws IOException {
    Pair pair = pair();
    write(pair.client(), "request");
    pair.client().shutdownOutput();

    assertThat(readToEnd(pair.server())).isEqualTo("request");
    assertThat(pair.server().read(empty())).isEqualTo(-1);
    write(pair.server(), "reply");
    pair.server().close();
    assertThat(readToEnd(pair.client())).isEqualTo("reply");
  }

  @Test
  void writingToAPeerThatHasGoneFails() throws IOException {
    Pair pair = pair();
    pair.server().close();

    assertThatIOException()
        .isThrownBy(
            () -> {
              for (int i = 0; i < 1000; i++) {
                pair.client().write(holding("x"));
                runBriefly();
              }
            });
  }

  @Test
  void closedSocketRefusesWorkButMayBeClosedAgain() throws IOException {
    Socket socket = pair().client();
    socket.close();
    Pair next = pair();

    socket.close();
    socket.reset();
    socket.interest(true, true);

    assertThatIOException().isThrownBy(() -> socket.read(empty()));
    assertThatIOException().isThrownBy(() -> socket.write(holding("x")));
    write(next.client(), "alive");
    assertThat(read(next.server(), 5)).isEqualTo("alive");
  }

  @Test
  void acceptedSocketBelongsToItsTargetAndClosesWithIt() throws IOException {
    Listener listener = listen();
    Socket client = connect(listener.localAddress());
    Driver target = anotherDriver();
    awaitReadable(listener);
    Socket server = watched(listener.accept(target));
    server.interest(false, true);

    while (calls(server).writable == 0) {
      poll(target, Driver.FOREVER);
      target.dispatch();
    }
    server.write(target.ioBuffer().clear().put((byte) 'x').flip());
    target.close();

    assertThat(readToEnd(client)).isEqualTo("x");
  }

  @Test
  void datagramsKeepTheirBoundsAndNameTheirSender() throws IOException {
    DatagramSocket from = watched(driver.bind(anyPort(), Map.of()));
    DatagramSocket to = watched(driver.bind(anyPort(), Map.of()));
    assertThat(to.receive(empty())).isNull();

    for (String text : List.of("one", "", "x".repeat(1400))) {
      assertThat(from.send(holding(text), (InetSocketAddress) to.localAddress())).isTrue();
      awaitReadable(to);
      assertThat(to.receive(empty())).isEqualTo(from.localAddress());
      assertThat(received()).asString(UTF_8).isEqualTo(text);
    }
  }

  @Test
  void fileTellsItsSizeAndTimeAndReadsAtAnyPosition() throws IOException {
    Path path = Files.writeString(folder.resolve("digits"), "0123456789");
    Instant changed = Instant.parse("2020-02-03T04:05:06.789Z");
    Files.setLastModifiedTime(path, FileTime.from(changed));

    try (FileHandle file = driver.openFile(path)) {
      assertThat(file.size()).isEqualTo(10);
      assertThat(file.lastModified()).isEqualTo(changed);
      assertThat(file.read(holding("ab___").position(2), 4)).isEqualTo(3);
      assertThat(received()).asString(UTF_8).isEqualTo("ab456");
      assertThat(file.read(empty(), 10)).isEqualTo(-1);
    }
  }

  @Test
  void onlyARegularFileOpens() {
    assertThatThrownBy(() -> driver.openFile(folder.resolve("missing")))
        .isInstanceOf(NoSuchFileException.class);
    assertThatIOException()
        .isThrownBy(() -> driver.openFile(folder))
        .withMessageContaining("not a regular file");
  }

  @Test
  void largeFileArrivesIntact() throws IOException {
    byte[] content = new byte[6_000_000];
    new Random(1).nextBytes(content);
    Pair pair = pair();
    ByteArrayOutputStream arrived = new ByteArrayOutputStream();

    try (FileHandle file = driver.openFile(Files.write(folder.resolve("large"), content))) {
      for (long position = 0; position < content.length; ) {
        awaitWritable(pair.server());
        long sent = pair.server().sendFile(file, position, content.length - position);
        position += sent;
        arrived.write(readBytes(pair.client(), sent));
      }
    }

    assertThat(arrived.toByteArray()).isEqualTo(content);
  }

  @Test
  void sendFileKeepsToItsRangeAndReportsAFileThatHasShrunk() throws IOException {
    Path path = Files.writeString(folder.resolve("digits"), "0123456789");
    Pair pair = pair();

    try (FileHandle file = driver.openFile(path)) {
      assertThat(pair.server().sendFile(file, 2, 3)).isEqualTo(3);
      Files.writeString(path, "01234");
      assertThat(pair.server().sendFile(file, 5, 5)).isEqualTo(-1);
    }
    pair.server().close();

    assertThat(readToEnd(pair.client())).isEqualTo("234");
  }

  @Test
  void literalAddressResolvesToItself() throws IOException {
    assertThat(driver.resolve(host().getHostAddress())).containsExactly(host());
  }
}
