package io.hv.loop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** A fixed set of loops that share out work. Safe on any thread. */
public final class EventLoopGroup implements AutoCloseable {
  private final List<EventLoop> loops;
  private final AtomicLong dealt = new AtomicLong();

  private EventLoopGroup(List<EventLoop> loops) {
    this.loops = loops;
  }

  /** Starts a loop for each core. */
  public static EventLoopGroup start() {
    return start(Runtime.getRuntime().availableProcessors());
  }

  /** Starts that many loops. {@link EventLoop.Builder#startGroup} does so with other settings. */
  public static EventLoopGroup start(int size) {
    return EventLoop.builder().startGroup(size);
  }

  static EventLoopGroup start(int size, IntFunction<EventLoop> starter) {
    requireLoops(size);
    List<EventLoop> started = new ArrayList<>();
    try {
      for (int i = 0; i < size; i++) {
        started.add(starter.apply(i));
      }
    } catch (RuntimeException | Error failure) {
      started.forEach(EventLoop::close);
      throw failure;
    }
    return of(started);
  }

  /** Groups loops that exist. Closing the group closes them. */
  public static EventLoopGroup of(List<EventLoop> loops) {
    requireLoops(loops.size());
    return new EventLoopGroup(List.copyOf(loops));
  }

  private static void requireLoops(int size) {
    if (size < 1) {
      throw new IllegalArgumentException("a group needs at least one loop, not " + size);
    }
  }

  /** Returns each loop in rotation. */
  public EventLoop next() {
    return loops.get(Math.floorMod(dealt.getAndIncrement(), loops.size()));
  }

  /** Returns the loops, as an unmodifiable list. */
  public List<EventLoop> loops() {
    return loops;
  }

  /** Shuts every loop down as {@link EventLoop#shutdown} does, all at the same time. */
  public CompletableFuture<Void> shutdown(Duration grace) {
    return loops.stream()
        .map(loop -> loop.shutdown(grace))
        .reduce((one, other) -> one.runAfterBoth(other, () -> {}))
        .orElseThrow();
  }

  /** Closes every loop as {@link EventLoop#close} does. */
  @Override
  public void close() {
    loops.forEach(EventLoop::quit);
    loops.forEach(EventLoop::close);
  }

  @Override
  public String toString() {
    return "EventLoopGroup" + loops.stream().map(EventLoop::name).toList();
  }
}
