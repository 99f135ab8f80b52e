package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;

/** Two real loops, and the JDK's blocking sockets as their peers. */
abstract class RealSockets {
  static final ConnectionHandler ECHO = TcpConnection::send;

  final List<Throwable> errors = new CopyOnWriteArrayList<>();
  final EventLoopGroup loops = EventLoop.builder().onError(errors::add).startGroup(2);
  private final List<Socket> sockets = new ArrayList<>();

  TcpServer serve(ConnectionHandler handler) {
    return listen(TcpServer.on(loops).handler(handler));
  }

  static TcpServer listen(TcpServer.Builder builder) {
    return builder.listen("127.0.0.1", 0);
  }

  Socket connect(TcpServer server) throws IOException {
    Socket socket = new Socket();
    sockets.add(socket);
    socket.setSoTimeout(60_000);
    socket.connect(server.address());
    return socket;
  }

  static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }

  static String read(Socket socket, int count) throws IOException {
    return new String(socket.getInputStream().readNBytes(count), UTF_8);
  }

  static String readAll(Socket socket) throws IOException {
    return read(socket, Integer.MAX_VALUE);
  }

  static byte[] noise(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return bytes;
  }

  @AfterEach
  void closeEverything() throws IOException {
    loops.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
