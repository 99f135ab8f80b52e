package io.hv.http.storm;

import static java.time.Duration.ofMillis;

import io.hv.loop.EventLoop;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.function.LongSupplier;

/** Makes hv-net's fair queue believe that a loop is overloaded, which no public call can. */
final class LongTurns {
  private LongTurns() {}

  /** On the loop. */
  static void afflict(EventLoop loop, Dice dice) {
    LongSupplier clock = () -> loop.nanoTime() + (dice.oneIn(3) ? 0 : ofMillis(30).toNanos());
    try {
      Method of = Class.forName("io.hv.net.LoopSockets").getDeclaredMethod("of", EventLoop.class);
      of.setAccessible(true);
      Object sockets = of.invoke(null, loop);
      Object line = field(sockets, "line").get(sockets);
      field(line, "clock").set(line, clock);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
