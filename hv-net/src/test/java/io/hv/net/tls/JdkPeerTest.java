package io.hv.net.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.hv.loop.EventLoop;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real sockets, mostly with the JDK's blocking TLS at the other end. */
class JdkPeerTest {
  private final EventLoop loop = EventLoop.start("tls");
  private final SSLContext jdk;

  JdkPeerTest() throws GeneralSecurityException, IOException {
    jdk = Cert.SERVER.context();
  }

  @AfterEach
  void endLoop() {
    loop.close();
  }

  private TcpServer serve(Tls tls, ConnectionHandler handler) {
    return TcpServer.on(loop)
        .tls(tls)
        .option(StandardSocketOptions.SO_SNDBUF, 128 * 1024)
        .handler(handler)
        .listen("127.0.0.1", 0);
  }

  private SSLSocket dial(TcpServer server, String version) throws IOException {
    SSLSocket socket = (SSLSocket) jdk.getSocketFactory().createSocket("127.0.0.1", server.port());
    socket.setEnabledProtocols(new String[] {version});
    socket.setTcpNoDelay(true);
    socket.startHandshake();
    return socket;
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void serverSendsBytesAndAFileToTheEnd(String version, @TempDir Path folder) throws IOException {
    byte[] content = Tape.noise(3_000_000);
    Path file = Files.write(folder.resolve("data"), content);
    Tape tape =
        new Tape(
            connection -> {
              connection.send(content);
              connection.sendFile(file);
              connection.close();
            });
    try (SSLSocket socket = dial(serve(Cert.SERVER.server(), tape), version)) {
      assertThat(socket.getInputStream().readNBytes(content.length)).isEqualTo(content);
      assertThat(socket.getInputStream().readAllBytes()).isEqualTo(content);
    }
    assertThat(tape.closed.join()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void clientSendsToTheEndAndVerifiesAnAddress(String version) throws IOException {
    byte[] content = Tape.noise(3_000_000);
    try (ServerSocket listener =
        jdk.getServerSocketFactory().createServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      Tape tape =
          new Tape(
              connection -> {
                connection.send(content);
                connection.close();
              });
      TcpClient.on(loop)
          .tls(OnSimulation.only(version, Cert.client()))
          .handler(tape)
          .connect("127.0.0.1", listener.getLocalPort());
      try (Socket socket = listener.accept()) {
        assertThat(socket.getInputStream().readAllBytes()).isEqualTo(content);
      }
      assertThat(tape.closed.join()).isEmpty();
    }
  }

  @Test
  void keyUpdatesLeaveTheStreamIntact() throws IOException {
    try (SSLSocket socket = dial(serve(Cert.SERVER.server(), TcpConnection::send), "TLSv1.3")) {
      for (int round = 0; round < 5; round++) {
        for (int i = 0; i < 10 * round + 1; i++) {
          socket.startHandshake();
        }
        socket.getOutputStream().write(round);
        assertThat(socket.getInputStream().read()).isEqualTo(round);
      }
    }
  }

  @Test
  void renegotiationIsRefused() throws IOException {
    Tape tape = new Tape();
    try (SSLSocket socket = dial(serve(Cert.SERVER.server(), tape), "TLSv1.2")) {
      assertThatIOException()
          .isThrownBy(
              () -> {
                socket.startHandshake();
                socket.getInputStream().readNBytes(1);
              });
    }
    assertThat(tape.closed.join().orElseThrow()).hasMessageContaining("renegotiation");
  }

  @Test
  void plainTextGetsAnAlertAndTheServerCarriesOn() throws IOException {
    TcpServer server = serve(Cert.SERVER.server(), TcpConnection::send);
    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), server.port())) {
      socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
      assertThat(socket.getInputStream().readAllBytes()).hasSize(7).startsWith(21);
    }
    await().pollDelay(ofMillis(1)).until(() -> server.connectionCount() == 0);
    dial(server, "TLSv1.3").close();
  }

  @Test
  void timersRunWhileHandshakesAreStuckAndOnlyFourAreAtWork() {
    CompletableFuture<Boolean> gate = new CompletableFuture<>();
    AtomicInteger atWork = new AtomicInteger();
    Tls slow =
        Cert.client()
            .configure(
                _ -> {
                  atWork.incrementAndGet();
                  gate.join();
                });
    int port = serve(Cert.SERVER.server(), TcpConnection::send).port();
    List<CompletableFuture<TcpConnection>> all = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      all.add(TcpClient.on(loop).tls(slow).connectOnce("127.0.0.1", port));
    }
    await().pollDelay(ofMillis(1)).until(() -> atWork.get() >= 4);

    loop.delay(ofMillis(20)).join();
    assertThat(atWork).hasValue(4);

    gate.complete(true);
    assertThat(all).allMatch(future -> future.join().isSecure());
  }

  @Test
  void unixSocketNeedsAServerName(@TempDir Path folder) {
    var address = UnixDomainSocketAddress.of(folder.resolve("s"));
    TcpServer.on(loop).tls(Cert.SERVER.server()).handler(TcpConnection::send).listen(address);

    var named = TcpClient.on(loop).tls(Cert.client().serverName("api")).connectOnce(address);
    var nameless = TcpClient.on(loop).tls(Cert.client()).connectOnce(address);

    assertThat(named.join().isSecure()).isTrue();
    assertThat(nameless.handle((_, cause) -> cause).join()).hasMessageContaining("Tls.serverName");
  }
}
