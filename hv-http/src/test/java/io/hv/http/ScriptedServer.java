package io.hv.http;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** A simulated server that meets each request's head with its next step, or else with silence. */
final class ScriptedServer {
  static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

  final List<String> heads = new ArrayList<>();
  final TcpServer tcp;
  int accepted;
  private final Queue<Consumer<TcpConnection>> steps = new ArrayDeque<>();

  ScriptedServer(EventLoop loop, String host) {
    this(TcpServer.on(loop), host, 80);
  }

  ScriptedServer(TcpServer.Builder builder, String host, int port) {
    tcp = builder.handlerPerConnection(Reader::new).listen(host, port);
  }

  ScriptedServer then(Consumer<TcpConnection> step) {
    steps.add(step);
    return this;
  }

  ScriptedServer says(String... replies) {
    for (String reply : replies) {
      then(connection -> connection.send(reply));
    }
    return this;
  }

  ScriptedServer saysAndCloses(String reply) {
    return then(
        connection -> {
          connection.send(reply);
          connection.close();
        });
  }

  private final class Reader implements ConnectionHandler {
    private final StringBuilder unread = new StringBuilder();

    @Override
    public void onOpen(TcpConnection connection) {
      accepted++;
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      int end = unread.append(in.readString()).indexOf("\r\n\r\n") + 4;
      if (end >= 4) {
        heads.add(unread.substring(0, end));
        unread.delete(0, end);
        if (!steps.isEmpty()) {
          steps.remove().accept(connection);
        }
      }
    }
  }
}
