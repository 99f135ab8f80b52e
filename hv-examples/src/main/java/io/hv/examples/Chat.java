package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.http.HttpException;
import io.hv.http.HttpServer;
import io.hv.http.Request;
import io.hv.http.Router;
import io.hv.http.StaticFiles;
import io.hv.http.WebSocket;
import io.hv.http.WebSocketGroup;
import io.hv.http.WebSocketOptions;
import io.hv.loop.EventLoopGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * A chat room. Its members are spread over all loops, and a {@link WebSocketGroup} reaches them
 * with no lock in this file.
 *
 * <p>A member sends plain text. Everyone gets the sender's name, a line feed and that text; the
 * room's own notices have an empty name.
 */
@Command(name = "chat", description = "Serves a WebSocket chat room and its page.")
final class Chat implements Runnable {
  private static final int MAX_NAME_CHARS = 32;

  /** Each message is multiplied by the size of the room, so it has to be small. */
  private static final int MAX_MESSAGE_BYTES = 4096;

  @Mixin ServerOptions options = new ServerOptions(8081);

  @Override
  public void run() {
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        HttpServer server =
            HttpServer.on(loops).routes(routes()).listen(options.host, options.port)) {
      log.info("listening on http://{}/ (open it in two tabs)", options.address(server.port()));
      stop.awaitThen(server::shutdown);
    }
  }

  private static Router routes() {
    WebSocketGroup room = new WebSocketGroup();
    WebSocketOptions limits = WebSocketOptions.defaults().withMaxMessageBytes(MAX_MESSAGE_BYTES);
    return new Router()
        .get("/room", request -> WebSocket.accept(request, limits, new Member(room, name(request))))
        .files("/", StaticFiles.resources(Chat.class.getResource("/web/chat/index.html")));
  }

  private static String name(Request request) {
    String name = request.query("name").orElse("").replaceAll("[\\p{Cc}\\p{Z}]+", " ").strip();
    if (name.length() > MAX_NAME_CHARS) {
      throw new HttpException(400, "a name has at most " + MAX_NAME_CHARS + " characters");
    }
    return name.isEmpty() ? "guest" : name;
  }

  private record Member(WebSocketGroup room, String name) implements WebSocket.Listener {
    @Override
    public void onOpen(WebSocket socket) {
      room.add(socket);
      room.send("\n" + name + " joined");
    }

    @Override
    public void onText(WebSocket socket, String text) {
      room.send(name + "\n" + text);
    }

    /** The socket has left the group by itself. */
    @Override
    public void onClose(WebSocket socket, int code, String reason) {
      room.send("\n" + name + " left");
    }
  }
}
