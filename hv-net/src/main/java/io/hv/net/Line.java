package io.hv.net;

import io.hv.loop.EventLoop;
import java.time.Duration;
import java.util.Comparator;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loop's turns short while many connections have much to do, so that one with little is not
 * held up for a round of them all. It belongs to the loop.
 *
 * <p>The line is empty until a turn runs long. From then on, a connection that moves bytes in bulk
 * leaves the poller and waits here, and each turn serves the line for one slice. This is fair
 * queueing: a place is as far back as the connection's last go was long. Outside the line a go is
 * only a taste of input and of output, which shows whether there is more.
 */
final class Line {
  /** Where a connection waits. The ticket keeps equal ranks in order. */
  record Place(long rank, long ticket, Connection connection) {}

  static final int TASTE_IN_BYTES = 8 * 1024;
  static final int TASTE_OUT_BYTES = 64 * 1024;

  /** The most for any go over TLS: until the JIT reaches the ciphers, this takes milliseconds. */
  static final int SECURE_OUT_BYTES = 32 * 1024;

  /** Half a taste, which leaves room for what TLS adds. */
  static final int BULK_BYTES = TASTE_IN_BYTES / 2;

  private static final long LONG_TURN_NANOS = Duration.ofMillis(25).toNanos();
  private static final long SLICE_NANOS = Duration.ofMillis(1).toNanos();

  /** A go that met a collector's pause must not make its connection wait for many rounds. */
  private static final long MAX_CHARGE_NANOS = 2 * SLICE_NANOS;

  /** Below this, waiting in line would cost a good part of what the work does. */
  private static final long CHEAP_NANOS = Duration.ofMillis(1).toNanos() / 5;

  /** Work takes no simulated time, so a test that wants a line there replaces this. */
  LongSupplier clock;

  private final EventLoop loop;
  private final TreeSet<Place> places =
      new TreeSet<>(Comparator.comparingLong(Place::rank).thenComparingLong(Place::ticket));
  private long servedRank;
  private long tickets;
  private boolean inUse;
  private boolean serving;

  Line(EventLoop loop) {
    this.loop = loop;
    clock = loop::nanoTime;
  }

  boolean isInUse() {
    return inUse;
  }

  /** Returns whether a go that begins now is only a taste. */
  boolean isRationing() {
    return inUse && !serving;
  }

  /** Returns the start of a go, for {@link #after}. An idle line does not read the clock. */
  long begin() {
    return inUse ? loop.nanoTime() : loop.turnNanoTime();
  }

  /** Returns a place for a connection that has moved bytes in bulk, if it has to wait. */
  @Nullable Place after(long beganNanos, Connection connection) {
    long nanos = clock.getAsLong() - beganNanos;
    if (inUse ? serving && nanos < CHEAP_NANOS : nanos < LONG_TURN_NANOS) {
      return null;
    }
    Place place =
        new Place(
            servedRank + (inUse ? Math.min(nanos, MAX_CHARGE_NANOS) : 0), tickets++, connection);
    places.add(place);
    if (!inUse) {
      inUse = true;
      serveNextTurn();
    }
    return place;
  }

  void leave(@Nullable Place place) {
    if (place != null) {
      places.remove(place);
    }
  }

  private void serveNextTurn() {
    loop.runAfter(Duration.ZERO, this::serve);
  }

  private void serve() {
    long began = loop.nanoTime();
    serving = true;
    try {
      for (long now = began;
          !places.isEmpty() && now - began < SLICE_NANOS;
          now = clock.getAsLong()) {
        Place first = places.getFirst();
        servedRank = first.rank;
        first.connection.leaveLine();
      }
    } finally {
      serving = false;
      inUse = !places.isEmpty();
      if (inUse) {
        serveNextTurn();
      }
    }
  }
}
