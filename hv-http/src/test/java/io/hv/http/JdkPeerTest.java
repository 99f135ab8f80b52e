package io.hv.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Iterator;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** WebSockets and event streams against the JDK's client, which shares no code with hv. */
class JdkPeerTest extends ServerFixture {
  private final HttpClient client = HttpClient.newHttpClient();

  /** Whole messages, and the close, as the JDK's end hears them. */
  private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();

  private final Heard echo =
      new Heard() {
        @Override
        public void onText(WebSocket socket, String text) {
          socket.send(text);
        }

        @Override
        public void onBinary(WebSocket socket, byte[] bytes) {
          socket.send(bytes);
        }

        @Override
        public void onWritable(WebSocket socket) {}
      };

  private final class Gatherer implements java.net.http.WebSocket.Listener {
    private final StringBuilder text = new StringBuilder();
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Override
    public CompletionStage<?> onText(java.net.http.WebSocket end, CharSequence part, boolean last) {
      text.append(part);
      if (last) {
        received.add(text.toString());
        text.setLength(0);
      }
      return null;
    }

    @Override
    public CompletionStage<?> onBinary(java.net.http.WebSocket end, ByteBuffer part, boolean last) {
      while (part.hasRemaining()) {
        bytes.write(part.get());
      }
      if (last) {
        received.add(bytes.toByteArray());
        bytes.reset();
      }
      return null;
    }

    @Override
    public CompletionStage<?> onPong(java.net.http.WebSocket end, ByteBuffer payload) {
      received.add("pong of " + payload.remaining());
      return null;
    }

    @Override
    public CompletionStage<?> onClose(java.net.http.WebSocket end, int code, String reason) {
      received.add(code + " " + reason);
      return null;
    }

    @Override
    public void onError(java.net.http.WebSocket end, Throwable error) {
      received.add(error);
    }
  }

  private java.net.http.WebSocket open() {
    WebSocketOptions options = WebSocketOptions.defaults().withSubprotocols("echo");
    routes.get("/ws", request -> WebSocket.accept(request, options, echo));
    java.net.http.WebSocket end =
        client
            .newWebSocketBuilder()
            .subprotocols("other", "echo")
            .buildAsync(URI.create("ws://127.0.0.1:" + server().port() + "/ws"), new Gatherer())
            .join();
    end.request(Long.MAX_VALUE);
    return end;
  }

  private Object next() throws InterruptedException {
    return received.poll(60, SECONDS);
  }

  @AfterEach
  void closeClient() {
    client.shutdownNow();
  }

  @Test
  void messagesOfEveryLengthFormComeBackIntact() throws Exception {
    java.net.http.WebSocket end = open();
    assertThat(end.getSubprotocol()).isEqualTo("echo");

    for (int length : new int[] {0, 1, 7, 125, 126, 65_535, 65_536, 1 << 20}) {
      byte[] bytes = new byte[length];
      new Random(length).nextBytes(bytes);
      end.sendBinary(ByteBuffer.wrap(bytes), true).join();
      assertThat(next()).isEqualTo(bytes);
    }
  }

  @Test
  void fragmentsPingAndTheClosingHandshakeWork() throws Exception {
    java.net.http.WebSocket end = open();

    end.sendText("grüezi 世界 ", false).join();
    end.sendPing(ByteBuffer.allocate(125)).join();
    end.sendText("🙂\ufffd", true).join();
    end.sendClose(4001, "done").join();

    assertThat(next()).isEqualTo("pong of 125");
    assertThat(next()).isEqualTo("grüezi 世界 🙂\ufffd");
    assertThat(next()).isEqualTo("4001 done");
    assertThat(echo.next()).isEqualTo("4001 done");
  }

  @Test
  void clientThatIsStillSendingLearnsThatItsMessageIsTooBig() throws Exception {
    open().sendBinary(ByteBuffer.allocate(4 << 20), true);

    assertThat(next()).isEqualTo("1009 a message is longer than 1048576 bytes");
  }

  @Test
  void sendsFromAnotherThreadKeepTheirOrderAheadOfAShutdown() throws Exception {
    open();
    WebSocket socket = echo.socket();

    for (int i = 0; i < 1000; i++) {
      socket.send("" + i);
    }
    CompletableFuture<Void> stopped = server().shutdown(Duration.ofMinutes(1));

    for (int i = 0; i < 1000; i++) {
      assertThat(next()).isEqualTo("" + i);
    }
    assertThat(next()).isEqualTo("1001 shutting down");
    stopped.get(60, SECONDS);
  }

  @Test
  void eachEventArrivesBeforeTheNextIsSent() throws Exception {
    CompletableFuture<EventStream> opened = new CompletableFuture<>();
    routes.get("/events", _ -> Response.events(Duration.ofHours(1), opened::complete));
    URI url = URI.create("http://127.0.0.1:" + server().port() + "/events");

    try (Stream<String> body =
        client.send(HttpRequest.newBuilder(url).build(), BodyHandlers.ofLines()).body()) {
      EventStream events = opened.get(60, SECONDS);
      Iterator<String> lines = body.filter(line -> !line.isEmpty()).iterator();
      for (String word : new String[] {"one", "世界"}) {
        events.send(word);
        assertThat(lines.next()).isEqualTo("data: " + word);
      }
      events.close();
      assertThat(lines.hasNext()).isFalse();
    }
  }
}
