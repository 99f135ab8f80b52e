package io.hv.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The server's end, byte by byte. Most frames are masked with zeros, so that they can be read. */
class WebSocketTest extends ServerFixture {
  private static final String KEY = "dGhlIHNhbXBsZSBub25jZQ==";
  private static final WebSocketOptions DEFAULTS = WebSocketOptions.defaults();

  private final Heard heard = new Heard();

  static String handshake(String... more) {
    String head =
        RawClient.head(
            "GET /ws",
            "Connection: keep-alive, Upgrade",
            "upgrade: WebSocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: " + KEY);
    return more.length == 0 ? head : head.strip() + "\r\n" + String.join("\r\n", more) + "\r\n\r\n";
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static String raw(String digits) {
    return new String(hex(digits), ISO_8859_1);
  }

  private void serve(WebSocketOptions options, WebSocket.Listener listener) {
    routes.get("/ws", request -> WebSocket.accept(request, options, listener));
  }

  /** Sends frames in the same packet as the handshake. */
  private RawClient open(String frames) throws IOException {
    RawClient client = send("");
    client.socket.getOutputStream().write((handshake() + raw(frames)).getBytes(ISO_8859_1));
    assertThat(client.readHead()).startsWith("HTTP/1.1 101");
    return client;
  }

  private static int closeCode(RawClient client) throws IOException {
    String frame = client.readToEnd();
    client.close();
    assertThat(frame).startsWith(raw("88")).hasSize(2 + frame.charAt(1));
    return frame.charAt(2) << 8 | frame.charAt(3);
  }

  private static Response answerTo(WebSocketOptions options, String... headers) {
    Headers all =
        Headers.of(headers)
            .plus("Connection", "Upgrade")
            .plus("Upgrade", "websocket")
            .plus("Sec-WebSocket-Version", "13")
            .plus("Sec-WebSocket-Key", KEY);
    return WebSocket.accept(Request.get("/ws").withHeaders(all), options, (_, _) -> {});
  }

  @Test
  void handshakeProvesTheKeyAndTakesTheServersBestSubprotocol() throws Exception {
    serve(DEFAULTS.withSubprotocols("v2", "v1"), heard);

    assertThat(send(handshake("Sec-WebSocket-Protocol: v0, v1,v2")).readHead())
        .contains("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n")
        .contains("Sec-WebSocket-Protocol: v2\r\n");
    assertThat(heard.socket().subprotocol()).contains("v2");
    assertThat(send(handshake("Sec-WebSocket-Protocol: v0")).readResponse())
        .startsWith("400")
        .contains("[v2, v1]");
  }

  @Test
  void badHandshakeIsToldWhatIsMissing() throws Exception {
    serve(DEFAULTS, heard);

    assertThat(send(RawClient.head("GET /ws")).readResponse())
        .startsWith("426 this is a WebSocket");
    assertThat(send(handshake().replace(": 13", ": 8")).readHead())
        .startsWith("HTTP/1.1 426")
        .contains("Sec-WebSocket-Version: 13");
    assertThat(send(handshake().replace(KEY, "short")).readResponse())
        .startsWith("400")
        .contains("short", "16 bytes");
    assertThat(heard.opened).isNotDone();
  }

  @ParameterizedTest
  @CsvSource({
    "app.test, https://app.test, 101",
    "APP.test:443, https://app.test, 101",
    "[::1]:8080, http://[::1]:8080, 101",
    "app.test, https://friend.test, 101",
    "app.test, http://friend.test, 403",
    "app.test, https://app.test:8443, 403",
    "app.test, https://app.test.other.test, 403",
    "app.test, null, 403"
  })
  void pagesOfOtherOriginsAreRefusedUnlessAllowed(String host, String origin, int status) {
    WebSocketOptions options = DEFAULTS.withOrigins("HTTPS://Friend.test:443/");

    assertThat(answerTo(options, "Host", host, "Origin", origin).status()).isEqualTo(status);
  }

  @Test
  void noOtherOriginIsAllowedByDefault() {
    assertThat(answerTo(DEFAULTS, "Host", "a.test", "Origin", "http://b.test").text())
        .contains("http://b.test", "allow that origin");
    assertThatIllegalArgumentException().isThrownBy(() -> DEFAULTS.withOrigins("b.test"));
  }

  @Test
  void framesBehindTheHandshakeAreDeliveredAndPingIsAnsweredBetweenFragments() throws Exception {
    serve(DEFAULTS, heard);

    RawClient client =
        open(
            "81 85 37fa213d 7f9f4d5158  01 82 00000000 61c3  89 81 00000000 70"
                + "80 81 00000000 a9  82 80 00000000  88 84 00000000 0fa0 6f6b");

    assertThat(client.readToEnd()).isEqualTo(raw("8a 01 70  88 04 0fa0 6f6b"));
    client.close();
    await().until(() -> heard.events.size() == 4);
    assertThat(heard.events).containsExactly("Hello", "aé", "0 bytes", "4000 ok");
  }

  @ParameterizedTest
  @CsvSource({
    "81 01 61, 1002",
    "c1 80 00000000, 1002",
    "83 80 00000000, 1002",
    "80 80 00000000, 1002",
    "01 80 00000000 81 80 00000000, 1002",
    "09 80 00000000, 1002",
    "89 fe, 1002",
    "81 fe 0001 00000000 61, 1002",
    "82 ff 8000000000000000 00000000, 1002",
    "88 81 00000000 03, 1002",
    "88 82 00000000 03ed, 1002",
    "81 83 00000000 eda080, 1007",
    "88 83 00000000 03e8 ff, 1007",
    "82 ff 7fffffffffffffff 00000000, 1009",
    "01 83 00000000 616161 80 82 00000000, 1009",
    "82 81 00000000 00, 1003"
  })
  void inputThatCannotBeTakenClosesWithItsCode(String frames, int code) throws Exception {
    serve(DEFAULTS.withMaxMessageBytes(4), (socket, text) -> socket.send(text));

    assertThat(closeCode(open(frames))).isEqualTo(code);
  }

  @Test
  void listenerThatThrowsLosesItsSocketAndIsReported() throws Exception {
    serve(DEFAULTS, (socket, text) -> socket.send(text.substring(5)));

    assertThat(closeCode(open("81 80 00000000"))).isEqualTo(1011);
    await().until(() -> errors.removeIf(IndexOutOfBoundsException.class::isInstance));
  }

  @Test
  void closeFromAnotherThreadFollowsItsSendsAndCutsTheReasonAtACharacter() throws Exception {
    serve(DEFAULTS, heard);
    RawClient client = open("");
    WebSocket socket = heard.socket();
    CompletableFuture<Void> sent = new CompletableFuture<>();
    loop.execute(
        () -> {
          sent.join();
          socket.close(4000, "é".repeat(100));
        });

    assertThat(socket.send("a")).isTrue();
    sent.complete(null);

    assertThat(client.readToEnd()).isEqualTo(raw("81 01 61  88 7c 0fa0" + "c3a9".repeat(61)));
    assertThat(socket.send("b")).isFalse();
    assertThatIllegalArgumentException().isThrownBy(() -> socket.close(1006, ""));
  }

  @Test
  void shutdownClosesWithGoingAway() throws Exception {
    serve(DEFAULTS, heard);
    RawClient client = open("");

    CompletableFuture<Void> stopped = server().shutdown(Duration.ZERO);

    assertThat(closeCode(client)).isEqualTo(1001);
    stopped.get(60, SECONDS);
    assertThat(heard.events).containsExactly("1001 shutting down");
  }

  @Test
  void peerThatHangsUpIsAbnormal() throws Exception {
    serve(DEFAULTS, heard);

    open("81 85 0000").close();

    assertThat(heard.next()).isEqualTo("1006 the peer hung up without a close frame");
  }

  @Test
  void broadcastReachesMembersUntilTheyClose() throws Exception {
    WebSocketGroup room = new WebSocketGroup();
    serve(DEFAULTS, (socket, _) -> room.add(socket));
    RawClient one = open("81 80 00000000");
    RawClient other = open("81 80 00000000");
    await().until(() -> room.size() == 2);

    room.send("a");
    room.send(new byte[] {7});
    one.socket.shutdownOutput();
    assertThat(one.readToEnd()).isEqualTo(raw("81 01 61  82 01 07"));
    await().until(() -> room.size() == 1);
    room.send("b");
    other.socket.shutdownOutput();

    assertThat(other.readToEnd()).isEqualTo(raw("81 01 61  82 01 07  81 01 62"));
  }
}
