package io.hv.net;

import io.hv.loop.EventLoop;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Bounds the heap that all of a server's connections hold between callbacks, by closing some.
 *
 * <p>Any loop may use all of the budget while the others need none. Once it is spent, each loop
 * that has more than an equal share sheds its own connections. Those go first whose bytes, times
 * how long they have been holding any, come to most: a newcomer with a small request is the last.
 */
final class MemoryBudget {

  /** Added to every age, so that size decides among connections that began together. */
  private static final double LEAST_AGE_NANOS = 1e7;

  /** Beyond this, size decides: a stream that has held its head for hours is no burden. */
  private static final long MOST_AGE_NANOS = Duration.ofSeconds(2).toNanos();

  private final long limit;
  private final List<Share> shares;
  private final AtomicLong total = new AtomicLong();

  MemoryBudget(long limit, List<EventLoop> loops) {
    this.limit = limit;
    shares = loops.stream().map(Share::new).toList();
  }

  /** Opens an account on one of the server's loops. */
  Account open(EventLoop loop, Holder holder) {
    for (Share share : shares) {
      if (share.loop == loop) {
        return new Account(share, holder);
      }
    }
    throw new IllegalArgumentException(loop + " is not one of the server's");
  }

  /** A connection, or the handshake that may become one. */
  interface Holder {
    /** Gives up its memory, by closing. */
    void shed(IOException why);
  }

  /** What one connection holds. It belongs to that connection's loop. */
  static final class Account {
    private final Share share;
    private final Holder holder;
    private long bytes;
    private long sinceNanos;

    /** Its neighbours in the share's list, which it is in while it holds any bytes. */
    private @Nullable Account older;

    private @Nullable Account newer;

    private Account(Share share, Holder holder) {
      this.share = share;
      this.holder = holder;
    }

    /** Opens another on the same budget and loop. */
    Account sibling(Holder other) {
      return new Account(share, other);
    }

    /** Takes the new figure. One that has grown can shed connections, so no callback may be on. */
    void update(long held) {
      long change = held - bytes;
      if (change != 0) {
        if (bytes == 0) {
          sinceNanos = share.loop.turnNanoTime();
          link();
        } else if (held == 0) {
          unlink();
        }
        bytes = held;
        share.add(change);
      }
    }

    private void link() {
      older = share.newest;
      if (older != null) {
        older.newer = this;
      }
      share.newest = this;
    }

    private void unlink() {
      if (older != null) {
        older.newer = newer;
      }
      if (newer != null) {
        newer.older = older;
      } else {
        share.newest = older;
      }
      older = null;
      newer = null;
    }
  }

  private record Candidate(Holder holder, double byteNanos) {}

  /** One loop's part. Other loops only read {@link #held}, and ask it to shed. */
  private final class Share {
    private final EventLoop loop;
    private volatile long held;
    private volatile boolean asked;
    private @Nullable Account newest;
    private boolean shedding;
    private final Throttle warnings;

    Share(EventLoop loop) {
      this.loop = loop;
      warnings = new Throttle(loop, Duration.ofMinutes(1));
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It has one writer.
    void add(long change) {
      held += change;
      if (total.addAndGet(change) > limit && change > 0 && !shedding) {
        shed();
        for (Share other : shares) {
          if (!other.asked && other.isOver(limit)) {
            other.asked = true;
            other.loop.core().offer(other::shed);
          }
        }
      }
    }

    private boolean isOver(long bytes) {
      return total.get() > bytes && held > bytes / shares.size();
    }

    private void shed() {
      asked = false;
      if (!isOver(limit)) {
        return;
      }
      shedding = true;
      warn();
      SocketException why =
          new SocketException("the server's memory budget of " + limit + " bytes is spent");
      // Going a quarter below the limit pays for the search.
      for (Candidate candidate : costliestFirst()) {
        if (isOver(limit - limit / 4)) {
          candidate.holder.shed(why);
        }
      }
      shedding = false;
    }

    private List<Candidate> costliestFirst() {
      long now = loop.turnNanoTime();
      List<Candidate> found = new ArrayList<>();
      for (Account account = newest; account != null; account = account.older) {
        double age = Math.min(now - account.sinceNanos, MOST_AGE_NANOS) + LEAST_AGE_NANOS;
        found.add(new Candidate(account.holder, account.bytes * age));
      }
      // Among equals, this puts the oldest first.
      found.sort(Comparator.comparingDouble(Candidate::byteNanos));
      return found.reversed();
    }

    private void warn() {
      if (warnings.allows()) {
        LoggerFactory.getLogger(TcpServer.class)
            .warn(
                "connections hold more than the memoryBudget of {} bytes: closing the costliest",
                limit);
      }
    }
  }
}
