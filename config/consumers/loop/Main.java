package app;

import io.hv.loop.EventLoop;
import java.time.Duration;

public final class Main {
  public static void main(String[] args) {
    try (EventLoop loop = EventLoop.start("app")) {
      System.out.println(loop.delay(Duration.ofMillis(1)).thenApply(_ -> 42).join());
    }
  }
}
