package io.hv.net.tls;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.net.Buffer;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds once the handshake is over. */
class RecordsTest extends OnSimulation {
  private final Tls server = Cert.SERVER.server();
  private final Tls client = Cert.client();

  /** What a box in the middle does to the client's bytes. */
  private interface Meddling {
    void pass(byte[] bytes, TcpConnection onward);
  }

  private Meddling meddling = (bytes, onward) -> onward.send(bytes);

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void bytesComeBackIntactHoweverTheNetworkSplitsThem(String version) {
    sim.network().splitReads(true).latency(ofMillis(1), ofMillis(30));
    byte[] message = Tape.noise(1_000_003);
    serve(server, ECHO);
    Tape tape = new Tape(connection -> connection.send(message));
    connect(only(version, client), tape);

    sim.runUntil(() -> tape.input.size() >= message.length);

    assertThat(tape.input.toByteArray()).isEqualTo(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void peerThatHalfClosesGetsAllThatOnMessageSent(String version) {
    byte[] answer = Tape.noise(900_000);
    TcpServer.on(api)
        .tls(server)
        .option(StandardSocketOptions.SO_SNDBUF, 8192)
        .handler(
            (connection, in) ->
                connection.send(in.readString().equals("ask") ? answer : new byte[0]))
        .listen("api", 443);
    Tape tape =
        new Tape(
            connection -> {
              connection.send("ask");
              connection.shutdownOutput();
            });
    TcpClient.on(user)
        .tls(only(version, client).requireCloseNotify())
        .handler(tape)
        .connect("api", 443);

    assertThat(sim.await(tape.closed)).isEmpty();
    assertThat(tape.input.toByteArray()).isEqualTo(answer);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void replyLongAfterAHalfCloseNeedsTls13(String version) {
    Tape late =
        new Tape() {
          @Override
          public void onEndOfInput(TcpConnection connection) {
            connection.runAfter(
                ofSeconds(5),
                () -> {
                  connection.send("late");
                  connection.close();
                });
          }
        };
    serve(server, late);
    Tape tape = new Tape(TcpConnection::shutdownOutput);
    connect(only(version, client), tape);

    Optional<Throwable> cause = sim.await(late.closed);
    sim.await(tape.closed);

    if (version.equals("TLSv1.3")) {
      assertThat(cause).isEmpty();
      assertThat(tape.text()).isEqualTo("late");
    } else {
      assertThat(cause.orElseThrow()).hasMessageContaining("TLS 1.2 has no half-close");
    }
  }

  /** The sizes put the end of the socket's room in the last record, and in the close_notify. */
  @Test
  void closeDeliversTheLastRecordAndItsNoticeWhereverTheSocketFills() {
    for (int size = 16_250; size < 16_400; size += 7) {
      byte[] message = Tape.noise(size);
      Tape sender =
          new Tape(
              connection ->
                  connection.runAfter(
                      ofSeconds(1),
                      () -> {
                        connection.send(message);
                        connection.close();
                      }));
      TcpServer.on(api)
          .tls(server)
          .option(StandardSocketOptions.SO_SNDBUF, 8192)
          .handler(sender)
          .listen("api", size);
      Tape tape = new Tape(TcpConnection::pauseReading);
      TcpClient.on(user)
          .tls(client.requireCloseNotify())
          .option(StandardSocketOptions.SO_RCVBUF, 8192)
          .handler(tape)
          .connect("api", size);
      sim.runFor(ofSeconds(20));
      sim.await(tape.opened).resumeReading();

      assertThat(sim.await(tape.closed)).isEmpty();
      assertThat(tape.input.toByteArray()).isEqualTo(message);
    }
  }

  @Test
  void oneRecordThatCannotLeaveRunsIntoTheWriteTimeout() {
    Tape sender = new Tape(connection -> connection.send(new byte[16_000]));
    TcpServer.on(api)
        .tls(server)
        .option(StandardSocketOptions.SO_SNDBUF, 4096)
        .handler(sender)
        .listen("api", 443);
    TcpClient.on(user)
        .tls(client)
        .option(StandardSocketOptions.SO_RCVBUF, 4096)
        .handler(new Tape(TcpConnection::pauseReading))
        .connect("api", 443);

    assertThat(sim.await(sender.closed)).containsInstanceOf(SocketTimeoutException.class);
    assertThat(sim.elapsed()).isBetween(ofSeconds(60), ofSeconds(125));
  }

  @Test
  void inputThatCameWithTheHandshakeWaitsForResumeAndThenTheCloseFollows() {
    Tape tape = new Tape(TcpConnection::pauseReading);
    serve(server.requireCloseNotify(), tape);
    connect(
        client,
        new Tape(
            connection -> {
              connection.send("early");
              connection.shutdownOutput();
            }));
    sim.runFor(ofMinutes(1));
    assertThat(tape.text()).isEmpty();

    sim.await(tape.opened).resumeReading();

    assertThat(sim.await(tape.closed)).isEmpty();
    assertThat(tape.text()).isEqualTo("early");
  }

  @Test
  void fileGoesInOrderWithOtherSends(@TempDir Path folder) throws IOException {
    byte[] content = Tape.noise(3_000_001);
    Path file = Files.write(folder.resolve("data"), content);
    serve(
        server,
        new Tape(
            connection -> {
              connection.send("<");
              connection.sendFile(file);
              connection.send(">");
              connection.close();
            }));
    Tape tape = new Tape();
    connect(client.requireCloseNotify(), tape);

    assertThat(sim.await(tape.closed)).isEmpty();
    assertThat(tape.text()).startsWith("<").endsWith(">");
    assertThat(Arrays.copyOfRange(tape.input.toByteArray(), 1, tape.input.size() - 1))
        .isEqualTo(content);
  }

  @Test
  void endWithoutCloseNotifyIsPlainByDefault() {
    assertThat(afterMeddling(server, (_, onward) -> onward.close())).isEmpty();
  }

  @Test
  void endWithoutCloseNotifyFailsOnRequest() {
    assertThat(
            afterMeddling(server.requireCloseNotify(), (_, onward) -> onward.close()).orElseThrow())
        .isInstanceOf(EOFException.class)
        .hasMessageContaining("without TLS's close_notify");
  }

  @Test
  void endInsideARecordAlwaysFails() {
    Meddling cut =
        (bytes, onward) -> {
          onward.send(bytes, 0, 9);
          onward.close();
        };
    assertThat(afterMeddling(server, cut).orElseThrow())
        .hasMessage("input ended 9 bytes into a TLS record");
  }

  @Test
  void damagedRecordClosesTheConnectionUndelivered() {
    Meddling flip =
        (bytes, onward) -> {
          bytes[7] ^= 1;
          onward.send(bytes);
        };
    assertThat(afterMeddling(server, flip)).containsInstanceOf(SSLException.class);
  }

  /** Sends one record unharmed and one through the meddling, and returns the server's cause. */
  private Optional<Throwable> afterMeddling(Tls tls, Meddling harm) {
    sim.network().splitReads(false);
    Tape tape = new Tape();
    int port = serve(tls, tape).port();
    CompletableFuture<TcpConnection> back = new CompletableFuture<>();
    TcpConnection onward =
        sim.await(
            TcpClient.on(api).handler((_, in) -> back.join().send(in)).connectOnce("api", port));
    Tape box =
        new Tape(back::complete) {
          @Override
          public void onMessage(TcpConnection connection, Buffer in) {
            meddling.pass(in.readBytes(in.readableBytes()), onward);
          }
        };
    TcpServer.on(api).handler(box).listen("api", 443);
    TcpConnection sender = sim.await(TcpClient.on(user).tls(client).connectOnce("api", 443));
    sender.send("sound");
    sim.runFor(ofSeconds(1));
    meddling = harm;
    sender.send("harmed");
    Optional<Throwable> cause = sim.await(tape.closed);
    assertThat(tape.text()).isEqualTo("sound");
    return cause;
  }
}
