package io.hv.http.storm;

import io.hv.http.Body;
import io.hv.net.Buffer;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a body at an uneven pace. Unless it gives up, it has to be told of the end, once. */
final class Sink implements Flow.Subscriber<ByteBuffer> {
  private final CompletableFuture<Void> done = new CompletableFuture<>();
  private final Storm storm;
  private final Consumer<byte[]> reader;
  private final Ledger.Promise ended;
  private Flow.@Nullable Subscription subscription;
  private boolean asked;
  private boolean cancelled;

  private Sink(Storm storm, String name, Consumer<byte[]> reader) {
    this.storm = storm;
    this.reader = reader;
    ended = storm.ledger.expect("the end of the sink of " + name);
  }

  static CompletableFuture<Void> drain(Storm storm, Body body, String name, Consumer<byte[]> to) {
    Sink sink = new Sink(storm, name, to);
    body.subscribe(sink);
    return sink.done;
  }

  /** Drains a body that has to be {@code content}, or a start of it that ends in an error. */
  static CompletableFuture<Void> verify(Storm storm, Body body, String name, Content content) {
    ByteArrayOutputStream got = new ByteArrayOutputStream();
    return drain(storm, body, name, got::writeBytes)
        .whenComplete(
            (_, failure) -> {
              byte[] bytes = got.toByteArray();
              boolean right = failure == null ? content.is(bytes) : content.hasAt(0, bytes);
              storm.ledger.check(right, "%s came as %d bytes, not %s", name, got.size(), content);
            });
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    goOn();
  }

  @Override
  public void onNext(ByteBuffer piece) {
    storm.ledger.check(asked && !ended.isKept(), "a sink got what it had not asked for");
    asked = false;
    reader.accept(Buffer.create().writeBytes(piece).readBytes());
    goOn();
  }

  private void goOn() {
    if (storm.strikes(Fault.STALLS, 10)) {
      storm.after(storm.stall(), this::goOn);
    } else if (!ended.isKept() && storm.strikes(Fault.HANG_UPS, 20)) {
      onError(new Planted());
      cancelled = true;
      subscription.cancel();
    } else {
      asked = true;
      subscription.request(1);
    }
  }

  @Override
  public void onError(Throwable failure) {
    // A signal may cross a cancel from another thread.
    if (!cancelled) {
      ended.keep(failure);
      done.completeExceptionally(failure);
    }
  }

  @Override
  public void onComplete() {
    if (!cancelled) {
      ended.keep("complete");
      done.complete(null);
    }
  }
}
