package io.hv.bench.tcp;

import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A thread that is not the loop's, and sends what the loop has read back in small pieces. */
final class Worker {
  static final int PIECE_BYTES = 32;
  private static final Executor THREAD = Executors.newSingleThreadExecutor();

  private Worker() {}

  static void echo(byte[] bytes, Consumer<byte[]> send, Runnable flush) {
    THREAD.execute(
        () -> {
          for (int at = 0; at < bytes.length; at += PIECE_BYTES) {
            send.accept(Arrays.copyOfRange(bytes, at, Math.min(at + PIECE_BYTES, bytes.length)));
          }
          flush.run();
        });
  }
}
