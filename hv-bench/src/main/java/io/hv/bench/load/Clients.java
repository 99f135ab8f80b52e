package io.hv.bench.load;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Blocking JDK sockets on one thread, each with one message in flight. Every reply is checked. */
public final class Clients implements AutoCloseable {
  private final List<Socket> sockets = new ArrayList<>();
  private final Dialogue dialogue;

  /** A server must take a whole message in before its reply is read: keep to 1 MiB or less. */
  public Clients(Dialogue dialogue) {
    this.dialogue = dialogue;
  }

  /** Opens more connections. */
  public void open(int port, int count) throws Exception {
    for (int i = 0; i < count; i++) {
      sockets.add(dialogue.dialer().dial(port));
    }
  }

  /** Opens more connections, and exchanges a message on each, which completes any handshake. */
  void connect(int port, int count) throws Exception {
    for (int i = 0; i < count; i++) {
      open(port, 1);
      send(sockets.getLast());
      receive(sockets.getLast());
    }
  }

  /** Returns the number of messages that went there and back. */
  long pingPong(Duration length) throws IOException {
    long start = System.nanoTime();
    long messages = sockets.size();
    for (Socket socket : sockets) {
      send(socket);
    }
    while (System.nanoTime() - start < length.toNanos()) {
      for (Socket socket : sockets) {
        receive(socket);
        send(socket);
      }
      messages += sockets.size();
    }
    receiveOnAll();
    return messages;
  }

  /** Sends on one connection and reads on all, again and again. Returns the number of replies. */
  public long broadcast(Duration length) throws IOException {
    long start = System.nanoTime();
    long replies = 0;
    do {
      send(sockets.getFirst());
      receiveOnAll();
      replies += sockets.size();
    } while (System.nanoTime() - start < length.toNanos());
    return replies;
  }

  private void send(Socket socket) throws IOException {
    socket.getOutputStream().write(dialogue.message());
  }

  private void receive(Socket socket) throws IOException {
    dialogue.reply().read(socket.getInputStream());
  }

  private void receiveOnAll() throws IOException {
    for (Socket socket : sockets) {
      receive(socket);
    }
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
