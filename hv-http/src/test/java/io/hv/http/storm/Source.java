package io.hv.http.storm;

import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Publishes content at an uneven pace. It has to be read to its end, or cancelled. */
final class Source implements Flow.Publisher<ByteBuffer>, Flow.Subscription {
  private final Storm storm;
  private final Content content;
  private final Ledger.Promise ended;
  private Flow.@Nullable Subscriber<? super ByteBuffer> subscriber;
  private long demand;
  private int offset;
  private boolean busy;

  Source(Storm storm, Content content, String name) {
    this.storm = storm;
    this.content = content;
    ended = storm.ledger.expect("the end of the source of " + name);
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> next) {
    storm.ledger.check(subscriber == null, "a stream got a second subscriber");
    subscriber = next;
    next.onSubscribe(this);
  }

  @Override
  public void request(long count) {
    demand = Math.max(demand, demand + count);
    if (!busy) {
      publish();
    }
  }

  private void publish() {
    busy = true;
    while (demand > 0 && !ended.isKept()) {
      if (storm.strikes(Fault.STALLS, 4)) {
        storm.after(storm.stall(), this::publish);
        return;
      }
      if (storm.strikes(Fault.THROWS, 30)) {
        ended.keep("failed");
        subscriber.onError(new Planted());
      } else if (offset == content.length()) {
        ended.keep("complete");
        subscriber.onComplete();
      } else {
        byte[] piece = content.bytes(offset, content.nextPiece(storm.dice, offset));
        offset += piece.length;
        demand--;
        subscriber.onNext(ByteBuffer.wrap(piece));
      }
    }
    busy = false;
  }

  @Override
  public void cancel() {
    if (!ended.isKept()) {
      ended.keep("cancelled");
    }
  }
}
