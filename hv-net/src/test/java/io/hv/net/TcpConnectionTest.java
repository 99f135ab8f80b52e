package io.hv.net;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hv.timer.Timer;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TcpConnectionTest extends RealSockets {
  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final Recorder recorder = new Recorder();

  private void writeAndEnd(Socket socket, byte[] bytes) {
    threads.submit(
        () -> {
          socket.getOutputStream().write(bytes);
          socket.shutdownOutput();
          return null;
        });
  }

  private static void assertDelivers(Socket socket, byte[] expected) throws IOException {
    assertThat(Arrays.mismatch(socket.getInputStream().readAllBytes(), expected)).isEqualTo(-1);
  }

  @Test
  void echoesALongStreamIntact() throws IOException {
    Socket socket = connect(serve(ECHO));
    byte[] bytes = noise(40 << 20);
    writeAndEnd(socket, bytes);
    assertDelivers(socket, bytes);
  }

  @Test
  void aPeerThatHalfClosesGetsAllThatWasSent() throws IOException {
    byte[] reply = noise(20 << 20);
    Socket socket = connect(serve((connection, _) -> connection.send(reply)));
    write(socket, "?");
    socket.shutdownOutput();
    assertDelivers(socket, reply);
  }

  @Test
  void aHandlerCanStayHalfOpenAndReplyLater() throws IOException {
    Recorder late =
        new Recorder() {
          @Override
          public void onEndOfInput(TcpConnection connection) {
            events.add("end");
            connection.runAfter(
                ofMillis(20),
                () -> {
                  connection.send(text().repeat(2));
                  connection.close();
                });
          }
        };
    Socket socket = connect(serve(late));
    write(socket, "ab");
    socket.shutdownOutput();
    assertThat(readAll(socket)).isEqualTo("abab");
    assertThat(late.closed.join()).isNull();
    assertThat(late.events).containsExactly("open", "end", "close");
  }

  @Test
  void readingGoesOnAfterShutdownOutput() throws IOException {
    Socket socket = connect(serve(recorder));
    TcpConnection connection = recorder.opened.join();
    connection.send("question");
    connection.shutdownOutput();
    assertThat(connection.send("more")).isFalse();
    assertThat(readAll(socket)).isEqualTo("question");
    write(socket, "answer");
    socket.close();
    assertThat(recorder.closed.join()).isNull();
    assertThat(recorder.text()).isEqualTo("answer");
  }

  @Test
  void unreadBytesComeAgainUntilTheInputLimit() throws IOException {
    byte[] bytes = noise(3 << 20);
    ConnectionHandler whole =
        (connection, in) -> {
          if (in.readableBytes() == bytes.length) {
            connection.send(in);
          }
        };
    Socket socket = connect(serve(whole));
    writeAndEnd(socket, bytes);
    assertDelivers(socket, bytes);

    Recorder hoarder =
        new Recorder() {
          @Override
          public synchronized void onMessage(TcpConnection connection, Buffer in) {}
        };
    writeAndEnd(connect(listen(TcpServer.on(loops).inputLimit(1000).handler(hoarder))), bytes);
    assertThat(hoarder.closed.join()).isInstanceOf(ProtocolException.class);
  }

  @Test
  void pausedInputArrivesAfterResumingAndThenTheClose() throws IOException {
    Recorder oneByOne =
        new Recorder() {
          @Override
          public synchronized void onMessage(TcpConnection connection, Buffer in) {
            events.add(in.readString(1));
            connection.pauseReading();
            connection.runAfter(ofMillis(2), connection::resumeReading);
          }
        };
    Socket socket = connect(serve(oneByOne));
    write(socket, "abc");
    socket.close();
    assertThat(oneByOne.closed.join()).isNull();
    assertThat(oneByOne.events).containsExactly("open", "a", "b", "c", "close");
  }

  @Test
  void theReceivedBufferIsDeadOutsideItsCallback() throws IOException {
    CompletableFuture<List<Buffer>> kept = new CompletableFuture<>();
    write(connect(serve((_, in) -> kept.complete(List.of(in, in.copy())))), "x");
    Buffer view = kept.join().getFirst();
    assertThatIllegalStateException().isThrownBy(view::readByte);
    assertThatThrownBy(CompletableFuture.runAsync(view::readByte, loops.loops().getFirst())::join)
        .hasMessageContaining("copy()");
    assertThat(kept.join().getLast().readString()).isEqualTo("x");
  }

  @Test
  void aPeerThatNeverReadsIsHeldBackAndHarmsNobody() throws IOException {
    AtomicLong echoed = new AtomicLong();
    CompletableFuture<TcpConnection> full = new CompletableFuture<>();
    ConnectionHandler echo =
        (connection, in) -> {
          echoed.addAndGet(in.readableBytes());
          connection.send(in);
          if (!connection.isWritable()) {
            full.complete(connection);
          }
        };
    TcpServer server = listen(TcpServer.on(loops.next()).handler(echo));
    writeAndEnd(connect(server), new byte[100 << 20]);
    full.join();
    Socket polite = connect(server);
    for (int i = 0; i < 500; i++) {
      write(polite, "x");
      assertThat(read(polite, 1)).isEqualTo("x");
    }
    assertThat(echoed.get()).isLessThan(50 << 20);
    assertThat(full.join().isOpen()).isTrue();
  }

  @Test
  void sendsFromOtherThreadsCountAtOnceAndOnWritableFollows() throws IOException {
    Socket socket = connect(serve(recorder));
    TcpConnection connection = recorder.opened.join();
    connection.send(new byte[32 << 20]);
    assertThat(connection.isWritable()).isFalse();
    socket.getInputStream().skipNBytes(32 << 20);
    await().until(() -> recorder.events.contains("writable"));
    assertThat(connection.isWritable()).isTrue();
  }

  @Test
  void aSendThatFindsTheOutputLimitClosesWithThatCause() throws IOException {
    connect(listen(TcpServer.on(loops).outputLimit(1 << 20).handler(recorder)));
    TcpConnection connection = recorder.opened.join();
    assertThat(connection.send(new byte[32 << 20])).isTrue();
    assertThat(connection.send("x")).isFalse();
    assertThat(recorder.closed.join()).hasMessageContaining("output limit of 1048576 bytes");
  }

  @Test
  void everyAcceptedSendArrivesWholeThoughACloseRacesIt() throws Exception {
    for (int round = 0; round < 20; round++) {
      Recorder racing = new Recorder();
      Socket socket = connect(serve(racing));
      TcpConnection connection = racing.opened.join();
      AtomicInteger accepted = new AtomicInteger();
      List<CompletableFuture<Void>> senders =
          List.of("aaaa", "bbbb").stream()
              .map(
                  word ->
                      CompletableFuture.runAsync(() -> flood(connection, word, accepted), threads))
              .toList();
      String text = read(socket, 4);
      connection.loop().execute(connection::close);
      text += readAll(socket);
      senders.forEach(CompletableFuture::join);
      assertThat(text.length()).isEqualTo(4 * accepted.get());
      assertThat(text.replace("aaaa", "").replace("bbbb", "")).isEmpty();
    }
  }

  private static void flood(TcpConnection connection, String word, AtomicInteger accepted) {
    for (int i = 0; i < 20_000 && connection.send(word); i++) {
      accepted.incrementAndGet();
    }
  }

  @Test
  void aPeerThatIsStillUploadingCanReadTheRefusal() throws IOException {
    ConnectionHandler refuse =
        (connection, _) -> {
          connection.send("no");
          connection.close();
        };
    Socket socket = connect(serve(refuse));
    socket.getOutputStream().write(new byte[20 << 20]);
    assertThat(readAll(socket)).isEqualTo("no");
  }

  @Test
  void abortResetsAndEndsTheConnectionsTimers() throws IOException {
    Socket socket = connect(serve(recorder));
    TcpConnection connection = recorder.opened.join();
    Timer timer = connection.runEvery(ofDays(1), () -> {});
    connection.abort();
    assertThatThrownBy(() -> readAll(socket)).isInstanceOf(SocketException.class);
    assertThat(recorder.closed.join()).isNull();
    assertThat(timer.isActive()).isFalse();
    assertThat(connection.runAfter(ofDays(1), () -> {}).isActive()).isFalse();
  }

  @Test
  void aResetIsTheCauseOfTheClose() throws IOException {
    Socket socket = connect(serve(recorder));
    recorder.opened.join();
    socket.setSoLinger(true, 0);
    socket.close();
    assertThat(recorder.closed.join()).hasMessageContaining("reset");
  }

  @Test
  void filesGoInOrderWithOtherSends(@TempDir Path folder) throws IOException {
    byte[] large = noise(9 << 20);
    Path big = Files.write(folder.resolve("big"), large);
    Path small = Files.writeString(folder.resolve("small"), "0123456789");
    Socket socket = connect(serve(recorder));
    TcpConnection connection = recorder.opened.join();

    connection.send("<");
    CompletableFuture<Void> sent = connection.sendFile(big);
    CompletableFuture<Void> missing = connection.sendFile(folder.resolve("missing"));
    connection.sendFile(Files.createFile(folder.resolve("empty")));
    FileChannel channel = FileChannel.open(small);
    connection.sendFile(channel, 2, 3);
    connection.send(">");
    connection.close();

    assertDelivers(
        socket, Buffer.create().writeString("<").writeBytes(large).writeString("234>").readBytes());
    sent.join();
    assertThatThrownBy(missing::join).hasCauseInstanceOf(NoSuchFileException.class);
    await().until(() -> !channel.isOpen());
  }

  @Test
  void aFileThatHasShrunkResetsTheConnection(@TempDir Path folder) throws IOException {
    Path path = Files.writeString(folder.resolve("file"), "0123456789");
    Socket socket = connect(serve(recorder));
    TcpConnection connection = recorder.opened.join();
    OpenFile file = OpenFile.open(connection.loop(), path);
    Files.writeString(path, "012");
    assertThatThrownBy(connection.sendFile(file, 0, file.size())::join)
        .hasCauseInstanceOf(EOFException.class);
    assertThatThrownBy(() -> readAll(socket)).isInstanceOf(SocketException.class);
  }

  @Test
  void aRelayCarriesEarlyBytesBulkAndHalfClose() throws IOException {
    TcpServer target = serve(ECHO);
    ConnectionHandler proxy =
        (connection, _) -> {
          connection.pauseReading();
          TcpClient.on(connection.loop())
              .connectOnce(target.address())
              .thenAccept(connection::relayWith);
        };
    TcpServer front = serve(proxy);
    Socket socket = connect(front);
    byte[] bytes = noise(30 << 20);
    writeAndEnd(socket, bytes);
    assertDelivers(socket, bytes);
    await().until(() -> front.connectionCount() + target.connectionCount() == 0);
  }

  @Test
  void aGroupReachesItsMembersOnEveryLoopAndForgetsTheClosed() throws IOException {
    ConnectionGroup room = new ConnectionGroup();
    TcpServer server = serve((connection, _) -> room.add(connection));
    List<Socket> sockets = List.of(connect(server), connect(server), connect(server));
    for (Socket socket : sockets) {
      write(socket, "join");
    }
    await().until(() -> room.size() == 3);
    String large = "x".repeat(5000);
    room.send("hello");
    room.send(large);
    room.sendFrame(Framing.lines(), "y");
    room.sendFrame(Framing.lines(), new byte[] {'z'});
    for (Socket socket : sockets) {
      assertThat(read(socket, 5009)).isEqualTo("hello" + large + "y\nz\n");
      socket.close();
    }
    await().until(() -> room.size() == 0);
  }
}
