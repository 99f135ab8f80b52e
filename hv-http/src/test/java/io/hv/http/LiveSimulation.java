package io.hv.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import org.junit.jupiter.api.AfterEach;

/** A server on three simulated loops, and clients that keep their connections and show bytes. */
abstract class LiveSimulation {
  final Simulation sim = Simulation.seeded(5);
  final EventLoopGroup loops = sim.loops("api", 3);
  final Router routes = new Router();
  private HttpServer server;

  /** A client, whose text has one character for each byte. */
  static class Peer implements ConnectionHandler {
    private final StringBuilder received = new StringBuilder();
    TcpConnection tcp;
    String head;
    boolean closed;

    void send(String bytes) {
      tcp.send(bytes.getBytes(ISO_8859_1));
    }

    /** Returns what has come since the last call. */
    String take() {
      String bytes = received.toString();
      received.setLength(0);
      return bytes;
    }

    @Override
    public void onOpen(TcpConnection connection) {
      tcp = connection;
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      received.append(in.readString(in.readableBytes(), ISO_8859_1));
      int end = head == null ? received.indexOf("\r\n\r\n") : -1;
      if (end >= 0) {
        head = received.substring(0, end + 2);
        received.delete(0, end + 4);
      }
    }

    @Override
    public void onClose(TcpConnection connection, Throwable cause) {
      closed = true;
    }
  }

  HttpServer server() {
    if (server == null) {
      sim.network().latency(ofMillis(1), ofMillis(2));
      server = HttpServer.on(loops).routes(routes).listen("api", 80);
    }
    return server;
  }

  /** Sends a request on a new connection, and lets a second pass. */
  Peer connect(String request) {
    Peer peer = new Peer();
    TcpClient.on(sim.loop("user")).handler(peer).connect("api", server().port());
    sim.runUntil(() -> peer.tcp != null);
    peer.send(request);
    passASecond();
    return peer;
  }

  void passASecond() {
    sim.runFor(ofSeconds(1));
  }

  /** Returns the server's timers, once those that end by themselves have done so. */
  int lastingTimers() {
    sim.runFor(ofSeconds(10));
    return loops.loops().stream().map(EventLoop::stats).mapToInt(s -> s.pendingTimers()).sum();
  }

  @AfterEach
  void stop() {
    sim.close();
  }
}
