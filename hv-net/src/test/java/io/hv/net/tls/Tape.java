package io.hv.net.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpConnection;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A handler that notes all that happens to one connection. */
class Tape implements ConnectionHandler {
  final CompletableFuture<TcpConnection> opened = new CompletableFuture<>();
  final CompletableFuture<Optional<Throwable>> closed = new CompletableFuture<>();
  final ByteArrayOutputStream input = new ByteArrayOutputStream();
  private final Consumer<TcpConnection> opening;

  Tape() {
    this(_ -> {});
  }

  Tape(Consumer<TcpConnection> opening) {
    this.opening = opening;
  }

  static byte[] noise(int count) {
    byte[] bytes = new byte[count];
    new Random(count).nextBytes(bytes);
    return bytes;
  }

  String text() {
    return input.toString(UTF_8);
  }

  @Override
  public void onOpen(TcpConnection connection) {
    opening.accept(connection);
    opened.complete(connection);
  }

  @Override
  public void onMessage(TcpConnection connection, Buffer in) {
    input.writeBytes(in.readBytes(in.readableBytes()));
  }

  @Override
  public void onClose(TcpConnection connection, @Nullable Throwable cause) {
    closed.complete(Optional.ofNullable(cause));
  }
}
