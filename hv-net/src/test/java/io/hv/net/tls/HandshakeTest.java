package io.hv.net.tls;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.net.Backoff;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who is let in, what is negotiated, and how a handshake ends that does not finish. */
class HandshakeTest extends OnSimulation {
  private final Tls server = Cert.SERVER.server();
  private final Tls client = Cert.client();

  @Test
  void clientRefusesAnUnknownRootAndSaysWhatToDo() {
    Tape tape = new Tape();
    assertThat(failureOf(Tls.client(), serve(server, tape)))
        .isInstanceOf(SSLHandshakeException.class)
        .hasMessageStartingWith("cannot connect to api:401: the TLS handshake failed")
        .hasMessageContaining("Tls.trusting");
    sim.runFor(ofMinutes(1));
    assertThat(tape.opened).isNotDone();
    assertThat(tape.closed).isNotDone();
  }

  @Test
  void clientRefusesAnotherNameAlsoWithAContextOfTheUsers()
      throws GeneralSecurityException, IOException {
    TcpServer other = serve(Cert.ROOT.issue("EC", "other").server(), ECHO);
    assertThat(failureOf(client, other)).hasMessageContaining("matching api");
    assertThat(failureOf(Tls.client(Cert.SERVER.context()), other))
        .hasMessageContaining("matching api");
    assertThat(failureOf(client.serverName("10.1.2.3"), other)).hasMessageContaining("10.1.2.3");
  }

  @Test
  void clientRefusesAnExpiredCertificateAndGivesTheDate() {
    assertThat(failureOf(client, serve(Cert.ROOT.issueExpired("api").server(), ECHO)))
        .hasMessageContaining("has expired")
        .hasMessageContaining("200");
  }

  @Test
  void nameChoosesTheCertificateBeforeTheKindOfKeyDoes() throws SSLPeerUnverifiedException {
    Cert first = Cert.ROOT.issue("RSA", "first.test", "10.9.9.9");
    Cert wildcard = Cert.ROOT.issue("EC", "*.shop.test");
    Cert exact = Cert.ROOT.issue("Ed25519", "Pay.shop.test", "xn--bcher-kva.test", "plain", "::1");
    serve(
        first
            .server()
            .certificate(wildcard.chainFile(), wildcard.keyFile())
            .certificate(exact.chainFile(), exact.keyFile()),
        ECHO);

    for (String name : List.of("first.test", "10.9.9.9")) {
      assertThat(shownTo(client.serverName(name))).as(name).isEqualTo(first.own());
    }
    assertThat(shownTo(client.serverName("www.shop.test"))).isEqualTo(wildcard.own());
    for (String name : List.of("pay.shop.test", " PAY.Shop.test. ", "bücher.test", "plain")) {
      assertThat(shownTo(client.serverName(name))).as(name).isEqualTo(exact.own());
    }
  }

  @Test
  void serversOrderChoosesTheApplicationProtocol() {
    Tape tape = new Tape();
    TcpServer both = serve(server.alpn("h2", "http/1.1"), tape);

    assertThat(connect(client.alpn("http/1.1", "h2"), ECHO).applicationProtocol()).contains("h2");
    assertThat(sim.await(tape.opened).applicationProtocol()).contains("h2");
    assertThat(connect(client, ECHO).applicationProtocol()).isEmpty();
    assertThat(failureOf(client.alpn("imap"), both))
        .hasMessageContaining("no_application_protocol");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.3", "TLSv1.2"})
  void serverSeesTheClientCertificateThatItsRootSigned(String version) throws IOException {
    Cert staff = Cert.authority("staff", null);
    Cert ada = staff.issue("EC", "ada");
    Tape tape = new Tape();
    serve(server.requireClientCertificate(staff.chainFile()), tape);

    connect(
        only(version, client)
            .certificate(Cert.SERVER.chainFile(), Cert.SERVER.keyFile())
            .certificate(ada.chainFile(), ada.keyFile()),
        ECHO);

    SSLSession session = sim.await(tape.opened).tlsSession().orElseThrow();
    assertThat(session.getPeerPrincipal().getName()).isEqualTo("CN=ada");
    assertThat(session.getProtocol()).isEqualTo(version);
  }

  @Test
  void clientWithoutACertificateHearsWhyAlthoughItHasBegunToSend() {
    Tape refusing = new Tape();
    TcpServer strict = serve(server.requireClientCertificate(Cert.ROOT.chainFile()), refusing);
    Tape tape = new Tape(connection -> connection.send(new byte[200_000]));
    connect(client, tape);

    assertThat(sim.await(tape.closed).orElseThrow()).hasMessageContaining("certificate_required");
    assertThat(failureOf(only("TLSv1.2", client), strict)).hasMessageContaining("fatal alert");
    sim.runUntil(() -> strict.connectionCount() == 0);
    assertThat(refusing.opened).isNotDone();
  }

  @Test
  void optionalCertificateMayBeMissingButNotAStrangers() {
    Tape tape = new Tape();
    TcpServer lenient = serve(server.requestClientCertificate(Cert.ROOT.chainFile()), tape);
    Cert stranger = Cert.authority("elsewhere", null).issue("EC", "eve");
    Tls strange = only("TLSv1.2", client).certificate(stranger.chainFile(), stranger.keyFile());
    assertThat(failureOf(strange, lenient)).hasMessageContaining("certificate_unknown");

    connect(client, ECHO);

    assertThatThrownBy(sim.await(tape.opened).tlsSession().orElseThrow()::getPeerPrincipal)
        .isInstanceOf(SSLPeerUnverifiedException.class);
  }

  @Test
  void secondConnectionResumesTheSession() {
    serve(server, ECHO);
    long made = connect(client, ECHO).tlsSession().orElseThrow().getCreationTime();
    sim.runFor(ofSeconds(1));

    assertThat(connect(client, ECHO).tlsSession().orElseThrow().getCreationTime()).isEqualTo(made);
  }

  @Test
  void reloadServesTheNewCertificateAndABadOneChangesNothing() throws IOException {
    Path chain = Cert.SERVER.chainFile();
    Path key = Cert.SERVER.keyFile();
    Tls tls = Tls.server(chain, key);
    serve(tls.alpn("h2").requestClientCertificate(Cert.ROOT.chainFile()), ECHO);
    Tape tape = new Tape();
    TcpConnection older = connect(client, tape);
    Cert renewed = Cert.ROOT.issue("EC", "api");

    Files.writeString(chain, renewed.chainText());
    assertThatThrownBy(tls::reload).hasMessageContaining(key + " does not fit");
    assertThat(shownTo(Cert.client())).isEqualTo(Cert.SERVER.own());

    Files.writeString(key, renewed.keyText());
    tls.reload();
    assertThat(shownTo(client)).isEqualTo(renewed.own());
    older.send("still here");
    sim.runUntil(() -> tape.text().equals("still here"));
  }

  @Test
  void silentClientIsCountedUntilTheHandshakeTimeout() {
    TcpServer waiting = serve(server.handshakeTimeout(ofSeconds(3)), ECHO);
    Tape tape = new Tape();
    TcpClient.on(user).handler(tape).connect("api", waiting.port());
    sim.runFor(ofSeconds(2));
    assertThat(waiting.connectionCount()).isOne();

    sim.await(tape.closed);

    assertThat(sim.elapsed()).isBetween(ofSeconds(3), ofSeconds(4));
    assertThat(waiting.connectionCount()).isZero();
  }

  @Test
  void silentServerTimesOutAndTheClientTriesAgain() {
    TcpServer.on(api).handler(new Tape()).listen("api", 443);
    List<Throwable> failures = new ArrayList<>();
    TcpClient.on(user)
        .tls(client)
        .reconnect(Backoff.exponential(ofSeconds(1), ofSeconds(2)))
        .onConnectFailure(failures::add)
        .handler(ECHO)
        .connect("api", 443);

    sim.runFor(ofSeconds(25));

    assertThat(failures).hasSize(2);
    assertThat(failures.getLast())
        .isInstanceOf(SocketTimeoutException.class)
        .hasMessage("cannot connect to api:443: the TLS handshake timed out after 10s");
  }

  @Test
  void shutdownCutsAHandshakeWithoutWaitingForTheGrace() {
    TcpServer waiting = serve(server.handshakeTimeout(Duration.ZERO), ECHO);
    Tape tape = new Tape();
    TcpClient.on(user).handler(tape).connect("api", waiting.port());
    sim.runFor(ofMinutes(1));
    assertThat(waiting.connectionCount()).isOne();

    sim.await(waiting.shutdown(ofMinutes(10)));
    sim.await(tape.closed);

    assertThat(sim.elapsed()).isLessThan(ofSeconds(61));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void clientOrLoopThatClosesInTheHandshakeHangsUpAndSaysNothing(boolean wholeLoop) {
    Tape tape = new Tape();
    TcpServer.on(api).handler(tape).listen("api", 443);
    List<Throwable> failures = new ArrayList<>();
    TcpClient dialling =
        TcpClient.on(user)
            .tls(client)
            .onConnectFailure(failures::add)
            .handler(ECHO)
            .connect("api", 443);
    sim.runFor(ofSeconds(1));

    sim.await(wholeLoop ? user.shutdown(ofMinutes(1)) : dialling.shutdown(ofMinutes(1)));
    sim.await(tape.closed);

    assertThat(sim.elapsed()).isLessThan(ofSeconds(2));
    assertThat(failures).isEmpty();
  }

  @Test
  void settingsForTheOtherSideAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TcpServer.on(api).tls(client))
        .withMessage("a server needs a Tls that was made by Tls.server");
    assertThatIllegalArgumentException().isThrownBy(() -> TcpClient.on(user).tls(server));
    assertThatIllegalArgumentException().isThrownBy(() -> server.serverName("api"));
  }
}
