package io.hv.bench.timers;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.NettyServer;
import java.time.Duration;
import java.util.concurrent.ForkJoinPool;

/** One contender doing one row's work. */
final class TimerChild {
  private TimerChild() {}

  /** Takes the contender's kind and the row's name. */
  static void main(String[] args) {
    Child.work(TimerTable.workload(args[1]).apply(start(args[0]))::round);
  }

  private static Timers<?> start(String kind) {
    if (kind.endsWith("nio")) {
      System.setProperty("hv.driver", "nio");
    }
    return switch (kind) {
      case "hv", "hv:nio" -> HvTimers.start(Duration.ZERO);
      case "hv:spin" -> HvTimers.start(Duration.ofNanos(500_000));
      case "netty", "netty:nio", "netty-nio" -> new ExecutorTimers(NettyServer.start().loop());
      case "executor" -> ExecutorTimers.threadPool();
      case "forkjoin" -> new ExecutorTimers(new ForkJoinPool(1));
      case "wheel" -> new WheelTimers();
      case "treeset" -> new TreeSetTimers();
      default -> throw new IllegalArgumentException("no timers are called " + kind);
    };
  }
}
