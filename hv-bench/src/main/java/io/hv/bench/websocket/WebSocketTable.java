package io.hv.bench.websocket;

import static io.hv.bench.harness.Contender.server;
import static io.hv.bench.harness.Target.times;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.http.Replies;
import io.hv.bench.load.Clients;
import io.hv.bench.load.Dialogue;
import io.hv.bench.load.Idle;
import io.hv.bench.load.PingPong;
import io.hv.bench.tcp.NettyEcho;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;

/** Small messages, echoed and broadcast. */
public final class WebSocketTable {
  private static final byte[] PAYLOAD = "0123456789abcdef".repeat(2).getBytes(US_ASCII);
  private static final byte[] MASK = {0x37, 0x7a, 0x21, 0x3d};
  private static final int FINAL_TEXT = 0x81;
  private static final int FINAL_BINARY = 0x82;
  private static final int MASKED = 0x80;
  private static final int FRAMES = 256;
  private static final int AUDIENCE = 5_000;
  // The key and the answer to it are those of RFC 6455, section 1.3.
  private static final String ACCEPT = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";
  private static final String HANDSHAKE =
      """
      GET /ws HTTP/1.1
      Host: localhost
      Upgrade: websocket
      Connection: Upgrade
      Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==
      Sec-WebSocket-Version: 13

      """
          .replace("\n", "\r\n");

  private WebSocketTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    List<Contender> echoes =
        List.of(
            server("hv", HvSockets.class, "echo"), server("netty", NettyEcho.class, "websocket"));
    return new Table(
        "websocket",
        "WebSocket, for each message that the server sends",
        Duration.ofMillis(500),
        List.of(
            Heat.warm(echoes, List.of(echo("text", FINAL_TEXT), echo("binary", FINAL_BINARY))),
            Heat.warm(
                List.of(
                    server("hv", HvSockets.class, "broadcast"),
                    server("vertx", VertxBroadcast.class)),
                List.of(broadcast(1, "one message"), broadcast(16, "a burst of 16 messages"))),
            Idle.heat("idle-ws", "WebSockets", echoes, frames(FINAL_TEXT, 1))));
  }

  private static Row echo(String kind, int firstByte) {
    return new Row(
        "ws-" + kind,
        FRAMES + " " + kind + " frames of 32 B in a read, each echoed",
        new PingPong(frames(firstByte, FRAMES), 16, FRAMES),
        Cost.figures(times(2, "netty")));
  }

  // Binary, which Vert.x too can send to all from one buffer.
  private static Row broadcast(int burst, String what) {
    return new Row(
        "broadcast-" + burst,
        what + " of 32 B to 5,000 sockets",
        (server, length) -> {
          try (Clients clients = new Clients(frames(FINAL_BINARY, burst))) {
            clients.open(server.port(), AUDIENCE);
            return Cores.asLoad(() -> Cost.of(server, () -> clients.broadcast(length) * burst));
          }
        },
        Cost.figures(times(2, "vertx")));
  }

  /** Masked frames go out, and the same come back unmasked. */
  private static Dialogue frames(int firstByte, int count) {
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int frame = 0; frame < count; frame++) {
      sent.write(firstByte);
      sent.write(MASKED | PAYLOAD.length);
      sent.writeBytes(MASK);
      for (int i = 0; i < PAYLOAD.length; i++) {
        sent.write(PAYLOAD[i] ^ MASK[i % MASK.length]);
      }
      expected.write(firstByte);
      expected.write(PAYLOAD.length);
      expected.writeBytes(PAYLOAD);
    }
    return Dialogue.exact(WebSocketTable::dial, sent.toByteArray(), expected.toByteArray());
  }

  private static Socket dial(int port) throws IOException {
    Socket socket = Dialogue.plain(port);
    socket.getOutputStream().write(HANDSHAKE.getBytes(US_ASCII));
    // No frame comes unasked, so the buffer takes nothing but the head.
    String head = Replies.head(new BufferedInputStream(socket.getInputStream()));
    if (!head.startsWith("HTTP/1.1 101 ") || !head.contains(ACCEPT)) {
      throw new IOException("the handshake was answered with " + head);
    }
    return socket;
  }
}
