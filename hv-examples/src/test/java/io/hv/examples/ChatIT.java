package io.hv.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ChatIT {
  private final HttpClient client = HttpClient.newHttpClient();

  private final class Member implements WebSocket.Listener {
    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final StringBuilder message = new StringBuilder();
    private final WebSocket socket;

    Member(String address, String name) {
      URI room = URI.create("ws://" + address + "/room?name=" + name);
      socket = client.newWebSocketBuilder().buildAsync(room, this).join();
      socket.request(Long.MAX_VALUE);
    }

    String next() throws InterruptedException {
      return heard.poll(60, SECONDS);
    }

    @Override
    public CompletionStage<?> onText(WebSocket end, CharSequence part, boolean last) {
      message.append(part);
      if (last) {
        heard.add(message.toString());
        message.setLength(0);
      }
      return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket end, int code, String reason) {
      heard.add("closed " + code);
      return null;
    }
  }

  @AfterEach
  void closeClient() {
    client.shutdownNow();
  }

  @Test
  void membersOnTwoLoopsHearEachOtherUntilTheServerStops() throws Exception {
    try (Child chat = Child.hv("chat", "--port=0", "--threads=2")) {
      String address = chat.awaitOutput("listening on http://([^/]+)/").group(1);
      Member first = new Member(address, "");
      assertThat(first.next()).isEqualTo("\nguest joined");
      Member second = new Member(address, "+%E4%BA%8C%0Ab");
      assertThat(List.of(first.next(), second.next())).containsOnly("\n二 b joined");

      second.socket.sendText("<b>\nhi", true).join();
      assertThat(List.of(first.next(), second.next())).containsOnly("二 b\n<b>\nhi");
      second.socket.sendText("x".repeat(5000), true);
      assertThat(second.next()).isEqualTo("closed 1009");
      assertThat(first.next()).isEqualTo("\n二 b left");

      HttpRequest page = HttpRequest.newBuilder(URI.create("http://" + address + "/")).build();
      assertThat(client.send(page, BodyHandlers.ofString()).body()).contains("<h1>hv chat</h1>");
      chat.terminate();
      assertThat(first.next()).isEqualTo("closed 1001");
      chat.awaitOutput("stopped");
      assertThat(chat.err()).isEmpty();
    }
  }
}
