package io.hv.http.blocking;

import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread wait for others. It waits on a future of the loop and not on a lock, so that the
 * wait ends with the loop and a simulation can see it.
 */
final class Waiter {
  private final @Nullable EventLoop loop;
  private volatile @Nullable CompletableFuture<Boolean> waiting;

  Waiter(@Nullable EventLoop loop) {
    this.loop = loop;
  }

  void until(BooleanSupplier ready) throws IOException {
    while (!ready.getAsBoolean()) {
      CompletableFuture<Boolean> woken = Loops.newFuture(loop);
      // Announce first, then look: a change in between either is seen here or sees the future.
      waiting = woken;
      try {
        if (!ready.getAsBoolean()) {
          woken.get();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for the peer");
      } catch (ExecutionException e) {
        throw new IOException("the loop has closed", e.getCause());
      } finally {
        woken.complete(true);
      }
    }
  }

  /** Call it after each change to what is waited for. */
  void wake() {
    CompletableFuture<Boolean> woken = waiting;
    if (woken != null) {
      woken.complete(true);
    }
  }
}
