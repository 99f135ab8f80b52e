package app;

import io.hv.loop.EventLoop;
import io.hv.net.Framing;
import io.hv.net.TcpClient;
import io.hv.net.TcpServer;
import java.util.concurrent.CompletableFuture;

public final class Main {
  public static void main(String[] args) {
    try (EventLoop loop = EventLoop.start("app");
        TcpServer server =
            TcpServer.on(loop)
                .handler((connection, in) -> connection.send(in))
                .listen("127.0.0.1", 0)) {
      CompletableFuture<String> reply = loop.newFuture();
      TcpClient.on(loop)
          .framing(Framing.lines())
          .handler((_, line) -> reply.complete(line.readString()))
          .connectOnce("127.0.0.1", server.port())
          .join()
          .sendFrame("echo");
      System.out.println(reply.join());
    }
  }
}
