package io.hv.loop.host;

import java.net.InetAddress;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;

/**
 * Touches the parts of the JDK that open a file on first use, and stay broken for the life of the
 * JVM if no descriptor is free just then. It runs beside the rest of start-up, and is over before
 * the first listener lets peers use descriptors up. TLS reads its files when a context is made.
 */
final class WarmUp implements Runnable {
  private static final CompletableFuture<Boolean> over = new CompletableFuture<>();
  private static boolean started;

  private WarmUp() {}

  static synchronized void start() {
    if (!started) {
      Thread.ofPlatform().name("hv-warm-up").daemon().start(new WarmUp());
      started = true;
    }
  }

  static void await() {
    over.join();
  }

  @Override
  public void run() {
    try {
      var _ = InetAddress.getLoopbackAddress();
      var _ = ZoneId.systemDefault().getRules();
      // The generator mixes with SHA-1, so this loads that too.
      var _ = HostDriver.Randomness.SOURCE.nextInt();
    } finally {
      over.complete(true);
    }
  }
}
