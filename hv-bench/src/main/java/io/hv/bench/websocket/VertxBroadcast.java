package io.hv.bench.websocket;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.VertxLoop;
import io.vertx.core.http.ServerWebSocket;
import java.util.LinkedHashSet;
import java.util.Set;

/** Vert.x writing one buffer to each socket, which spares it the event bus. */
final class VertxBroadcast {
  private final Set<ServerWebSocket> members = new LinkedHashSet<>();

  static void main(String[] args) {
    Child.serve(
        VertxLoop.listen(
            _ -> {}, (_, server) -> server.webSocketHandler(new VertxBroadcast()::join)));
  }

  private void join(ServerWebSocket socket) {
    members.add(socket);
    socket.closeHandler(_ -> members.remove(socket));
    socket.exceptionHandler(_ -> {}); // The load ends by resetting its connections.
    socket.binaryMessageHandler(
        message -> members.forEach(member -> member.writeBinaryMessage(message)));
  }
}
