package io.hv.net.tls;

import io.hv.loop.EventLoop;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import io.hv.sim.Simulation;
import java.security.cert.Certificate;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.junit.jupiter.api.AfterEach;

/** A server's host and a client's, on simulated time. */
abstract class OnSimulation {
  static final ConnectionHandler ECHO = TcpConnection::send;

  final Simulation sim = Simulation.seeded(7);
  final EventLoop api = sim.loop("api");
  final EventLoop user = sim.loop("user");
  private int port = 400;

  @AfterEach
  void endSimulation() {
    sim.close();
  }

  TcpServer serve(Tls tls, ConnectionHandler handler) {
    return TcpServer.on(api).tls(tls).handler(handler).listen("api", ++port);
  }

  /** Connects to the server that was started last. */
  TcpConnection connect(Tls tls, ConnectionHandler handler) {
    return sim.await(TcpClient.on(user).tls(tls).handler(handler).connectOnce("api", port));
  }

  Throwable failureOf(Tls tls, TcpServer server) {
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    TcpClient.on(user)
        .tls(tls)
        .handler(ECHO)
        .onConnectFailure(failure::complete)
        .connect("api", server.port());
    return sim.await(failure);
  }

  Certificate shownTo(Tls client) throws SSLPeerUnverifiedException {
    return connect(client, ECHO).tlsSession().orElseThrow().getPeerCertificates()[0];
  }

  static Tls only(String version, Tls tls) {
    return tls.configure(parameters -> parameters.setProtocols(new String[] {version}));
  }
}
