package io.hv.bench.websocket;

import io.hv.bench.harness.Child;
import io.hv.http.HttpServer;
import io.hv.http.Router;
import io.hv.http.WebSocket;
import io.hv.http.WebSocketGroup;
import io.hv.loop.EventLoop;

/** hv, with every default. */
final class HvSockets {
  private HvSockets() {}

  /** Takes "echo" or "broadcast". */
  static void main(String[] args) {
    WebSocket.Listener listener = args[0].equals("echo") ? new Echo() : new Room();
    Router routes = new Router().get("/ws", request -> WebSocket.accept(request, listener));
    Child.serve(HttpServer.on(EventLoop.start("hv")).routes(routes).listen("127.0.0.1", 0).port());
  }

  private static final class Echo implements WebSocket.Listener {
    @Override
    public void onText(WebSocket socket, String text) {
      socket.send(text);
    }

    @Override
    public void onBinary(WebSocket socket, byte[] bytes) {
      socket.send(bytes);
    }
  }

  private static final class Room implements WebSocket.Listener {
    private final WebSocketGroup members = new WebSocketGroup();

    @Override
    public void onOpen(WebSocket socket) {
      members.add(socket);
    }

    @Override
    public void onText(WebSocket socket, String text) {
      members.send(text);
    }

    @Override
    public void onBinary(WebSocket socket, byte[] bytes) {
      members.send(bytes);
    }
  }
}
