package io.hv.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/** Writes down what a WebSocket's listener hears. */
class Heard implements WebSocket.Listener {
  final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  final CompletableFuture<WebSocket> opened = new CompletableFuture<>();

  WebSocket socket() throws Exception {
    return opened.get(60, SECONDS);
  }

  String next() throws InterruptedException {
    String event = events.poll(60, SECONDS);
    assertThat(event).isNotNull();
    return event;
  }

  @Override
  public void onOpen(WebSocket socket) {
    opened.complete(socket);
  }

  @Override
  public void onText(WebSocket socket, String text) {
    events.add(text);
  }

  @Override
  public void onBinary(WebSocket socket, byte[] bytes) {
    events.add(bytes.length + " bytes");
  }

  @Override
  public void onWritable(WebSocket socket) {
    events.add("writable");
  }

  @Override
  public void onClose(WebSocket socket, int code, String reason) {
    events.add((code + " " + reason).strip());
  }
}
