package io.hv.bench.timers;

import io.hv.bench.harness.Child;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.nio.NioIoHandler;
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
    return switch (kind) {
      case "hv" -> HvTimers.start("epoll", Duration.ZERO);
      case "hv:nio" -> HvTimers.start("nio", Duration.ZERO);
      case "hv:spin" -> HvTimers.start("epoll", Duration.ofNanos(500_000));
      case "netty" -> netty(EpollIoHandler.newFactory());
      case "netty:nio", "netty-nio" -> netty(NioIoHandler.newFactory());
      case "executor" -> ExecutorTimers.threadPool();
      case "forkjoin" -> new ExecutorTimers(new ForkJoinPool(1));
      case "wheel" -> new WheelTimers();
      case "treeset" -> new TreeSetTimers();
      default -> throw new IllegalArgumentException("no timers are called " + kind);
    };
  }

  private static Timers<?> netty(IoHandlerFactory transport) {
    return new ExecutorTimers(new MultiThreadIoEventLoopGroup(1, transport).next());
  }
}
