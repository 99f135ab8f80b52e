package io.hv.net;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A handler that notes what one connection went through. */
class Recorder implements ConnectionHandler {
  final CompletableFuture<TcpConnection> opened = new CompletableFuture<>();
  final CompletableFuture<Throwable> closed = new CompletableFuture<>();
  final List<String> events = new CopyOnWriteArrayList<>();
  private final Buffer received = Buffer.create();

  @Override
  public void onOpen(TcpConnection connection) {
    events.add("open");
    opened.complete(connection);
  }

  @Override
  public synchronized void onMessage(TcpConnection connection, Buffer in) {
    received.writeBytes(in);
  }

  @Override
  public void onWritable(TcpConnection connection) {
    events.add("writable");
  }

  @Override
  public void onClose(TcpConnection connection, Throwable cause) {
    events.add("close");
    closed.complete(cause);
  }

  synchronized byte[] bytes() {
    return received.copy().readBytes();
  }

  synchronized String text() {
    return received.copy().readString();
  }
}
