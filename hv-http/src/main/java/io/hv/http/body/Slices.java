package io.hv.http.body;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/**
 * Publishes content of a known length a slice at a time, with one read in flight at most. Safe from
 * any thread.
 */
final class Slices implements Flow.Subscription {
  interface Reader {
    /** Reads exactly {@code count} bytes. */
    CompletableFuture<ByteBuffer> read(long offset, int count);
  }

  static final int SLICE_BYTES = 64 * 1024;

  private final Flow.Subscriber<? super ByteBuffer> subscriber;
  private final long length;
  private final Reader reader;
  private final Runnable release;
  private long offset;
  private long demand;
  private boolean ended;

  /** Whoever sets this has the turn to read and signal, so that a request cannot recurse. */
  private boolean busy = true;

  private Slices(
      Flow.Subscriber<? super ByteBuffer> subscriber,
      long length,
      Reader reader,
      Runnable release) {
    this.subscriber = subscriber;
    this.length = length;
    this.reader = reader;
    this.release = release;
  }

  /** Runs {@code release} once, at the end, however that comes. */
  static void publish(
      Flow.Subscriber<? super ByteBuffer> subscriber,
      long length,
      Reader reader,
      Runnable release) {
    Slices slices = new Slices(subscriber, length, reader, release);
    subscriber.onSubscribe(slices);
    slices.pump();
  }

  @Override
  public void request(long n) {
    if (n <= 0) {
      fail(Demand.notPositive(n));
    } else if (addAndTakeTurn(n)) {
      pump();
    }
  }

  @Override
  public void cancel() {
    end();
  }

  private void pump() {
    while (offset < length) {
      if (!spendOrGiveUpTurn()) {
        return;
      }
      int count = (int) Math.min(SLICE_BYTES, length - offset);
      CompletableFuture<ByteBuffer> slice = reader.read(offset, count);
      offset += count;
      CompletableFuture<Void> delivered = slice.thenAccept(this::deliver);
      delivered.exceptionally(
          failure -> {
            fail(Loops.unwrap(failure));
            return null;
          });
      if (delivered.state() != CompletableFuture.State.SUCCESS) {
        delivered.thenRun(this::pump);
        return;
      }
    }
    if (end()) {
      subscriber.onComplete();
    }
  }

  private void deliver(ByteBuffer slice) {
    if (!hasEnded()) {
      subscriber.onNext(slice);
    }
  }

  private void fail(Throwable cause) {
    if (end()) {
      subscriber.onError(cause);
    }
  }

  private synchronized boolean addAndTakeTurn(long n) {
    demand = Demand.add(demand, n);
    boolean free = !busy;
    busy = true;
    return free;
  }

  private synchronized boolean spendOrGiveUpTurn() {
    busy = demand > 0 && !ended;
    demand -= busy ? 1 : 0;
    return busy;
  }

  private synchronized boolean hasEnded() {
    return ended;
  }

  private synchronized boolean end() {
    if (ended) {
      return false;
    }
    ended = true;
    release.run();
    return true;
  }
}
