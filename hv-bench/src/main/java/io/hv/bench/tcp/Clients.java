package io.hv.bench.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.SocketFactory;

/**
 * The load for every TCP contender: blocking JDK sockets on one thread, each with one message in
 * flight. Every byte that comes back is compared with what was sent.
 */
final class Clients implements AutoCloseable {
  private final List<Socket> sockets = new ArrayList<>();
  private final byte[] message;
  private final byte[] reply;

  /** A server must take a whole message in before its reply is read: keep to 1 MiB or less. */
  Clients(byte[] message) {
    this.message = message;
    reply = new byte[message.length];
  }

  /** Opens more connections, and exchanges a message on each, which completes any handshake. */
  void connect(SocketFactory factory, int port, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      Socket socket = factory.createSocket(InetAddress.ofLiteral("127.0.0.1"), port);
      sockets.add(socket);
      socket.setTcpNoDelay(true);
      socket.setSoLinger(true, 0); // Rounds would run out of ports if these stayed in TIME_WAIT.
      socket.getOutputStream().write(message);
      receive(socket);
    }
  }

  /** Returns the number of messages that went there and back. */
  long pingPong(Duration length) throws IOException {
    long start = System.nanoTime();
    long messages = sockets.size();
    for (Socket socket : sockets) {
      socket.getOutputStream().write(message);
    }
    while (System.nanoTime() - start < length.toNanos()) {
      for (Socket socket : sockets) {
        receive(socket);
        socket.getOutputStream().write(message);
      }
      messages += sockets.size();
    }
    for (Socket socket : sockets) {
      receive(socket);
    }
    return messages;
  }

  private void receive(Socket socket) throws IOException {
    int received = socket.getInputStream().readNBytes(reply, 0, reply.length);
    if (received < reply.length) {
      throw new EOFException("the echo ends after " + received + " of " + reply.length + " bytes");
    }
    int wrong = Arrays.mismatch(message, reply);
    if (wrong >= 0) {
      throw new IOException("the echo differs at byte " + wrong);
    }
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
