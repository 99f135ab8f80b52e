package io.hv.net;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.hv.loop.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TcpServerTest extends RealSockets {
  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "::1", "[::1]", " LocalHost "})
  void listensOnHostsAsPeopleWriteThem(String host) throws IOException {
    Recorder recorder = new Recorder();
    TcpServer server = TcpServer.on(loops).handler(recorder).listen(host, 0);
    Socket socket = connect(server);
    TcpConnection connection = recorder.opened.join();
    assertThat(connection.remoteAddress()).isEqualTo(socket.getLocalSocketAddress());
    assertThat(connection.localAddress()).isEqualTo(server.address());
  }

  @Test
  void servesAUnixDomainSocket(@TempDir Path folder) throws IOException {
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
    try (TcpServer server = TcpServer.on(loops).handler(ECHO).listen(address);
        SocketChannel channel = SocketChannel.open(server.address())) {
      channel.write(ByteBuffer.wrap(new byte[] {1, 2}));
      channel.shutdownOutput();
      assertThat(Channels.newInputStream(channel).readAllBytes()).containsExactly(1, 2);
    }
    assertThat(address.getPath()).doesNotExist();
  }

  @Test
  void aPortInUseIsNamedAndIsFreeOnceTheServerHasClosed() {
    TcpServer first = serve(ECHO);
    TcpServer.Builder second = TcpServer.on(loops).handler(ECHO);
    assertThatThrownBy(() -> second.listen("127.0.0.1", first.port()))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessage("cannot listen on 127.0.0.1:" + first.port() + ": address already in use");
    first.close();
    assertThat(second.listen("127.0.0.1", first.port()).port()).isEqualTo(first.port());
  }

  @Test
  void connectionsAreDealtRoundTheGroup() throws IOException {
    TcpServer server =
        serve((connection, _) -> connection.send("" + loops.loops().indexOf(connection.loop())));
    List<String> answers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      Socket socket = connect(server);
      write(socket, "?");
      answers.add(read(socket, 1));
    }
    assertThat(answers).containsExactly("0", "1", "0", "1");
    assertThat(server.connectionCount()).isEqualTo(4);
  }

  @Test
  void clientsPastTheLimitWaitForAPlace() throws IOException {
    TcpServer server = listen(TcpServer.on(loops).maxConnections(1).handler(ECHO));
    Socket first = connect(server);
    Socket second = connect(server);
    write(second, "second");
    write(first, "first");
    assertThat(read(first, 5)).isEqualTo("first");
    assertThat(server.connectionCount()).isOne();
    first.close();
    assertThat(read(second, 6)).isEqualTo("second");
  }

  @Test
  void aHandlerThatThrowsLosesThatConnectionOnly() throws IOException {
    TcpServer server =
        serve((connection, in) -> connection.send("" + Integer.parseInt(in.readString())));
    Socket good = connect(server);
    Socket bad = connect(server);
    write(bad, "x");
    assertThat(readAll(bad)).isEmpty();
    write(good, "7");
    assertThat(read(good, 1)).isEqualTo("7");
    assertThat(errors).singleElement().isInstanceOf(NumberFormatException.class);
  }

  @Test
  void aFactoryThatThrowsLosesThatConnectionOnly() throws IOException {
    TcpServer.Builder builder =
        TcpServer.on(loops)
            .handlerPerConnection(
                () -> {
                  throw new IllegalStateException("no handler today");
                });
    TcpServer server = listen(builder);
    assertThatThrownBy(() -> readAll(connect(server))).isInstanceOf(SocketException.class);
    await().until(() -> errors.size() == 1 && server.connectionCount() == 0);
  }

  @Test
  void shutdownRefusesNewClientsAndLetsAHandlerFinish() throws IOException {
    Recorder recorder =
        new Recorder() {
          @Override
          public void onShutdown(TcpConnection connection) {
            connection.send("wait, ");
          }
        };
    TcpServer server = serve(recorder);
    Socket socket = connect(server);
    TcpConnection connection = recorder.opened.join();

    CompletableFuture<Void> down = server.shutdown(ofDays(1));
    assertThat(read(socket, 6)).isEqualTo("wait, ");
    assertThatThrownBy(() -> connect(server)).isInstanceOf(ConnectException.class);
    assertThat(down).isNotDone();
    connection.send("bye");
    connection.close();

    assertThat(readAll(socket)).isEqualTo("bye");
    down.join();
    assertThat(recorder.closed).isCompletedWithValue(null);
  }

  @Test
  void theEndOfTheGraceResetsAPeerThatDoesNotRead() throws IOException {
    Recorder recorder = new Recorder();
    TcpServer server = serve(recorder);
    Socket socket = connect(server);
    recorder.opened.join().send(new byte[32 << 20]);
    server.shutdown(ofMillis(10)).join();
    assertThat(recorder.closed.join()).hasMessageContaining("bytes undelivered");
    assertThatThrownBy(() -> readAll(socket)).isInstanceOf(SocketException.class);
  }

  @Test
  void theEndOfTheLoopClosesItsServersAndConnections() throws IOException {
    Recorder recorder = new Recorder();
    TcpServer server = serve(recorder);
    Socket socket = connect(server);
    TcpConnection connection = recorder.opened.join();
    connection.send("last words");
    loops.close();
    assertThat(recorder.events).containsExactly("open", "close");
    assertThat(readAll(socket)).isEqualTo("last words");
    assertThat(connection.send("more")).isFalse();
    connection.close();
    assertThat(server.shutdown(ofDays(1))).isCompleted();
  }

  @Test
  void closingAServerWhoseLoopNeverRanDoesNotHang() {
    TcpServer server;
    try (EventLoop loop = EventLoop.create()) {
      server = listen(TcpServer.on(loop).handler(ECHO));
      server.close();
    }
    assertThatThrownBy(() -> connect(server)).isInstanceOf(ConnectException.class);
  }
}
