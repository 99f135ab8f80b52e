package io.hv.http.multipart;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.Part;
import io.hv.http.body.Arriving;
import io.hv.http.body.Demand;
import io.hv.http.body.Serial;
import io.hv.http.multipart.PartParser.Data;
import io.hv.http.multipart.PartParser.Mark;
import io.hv.http.multipart.PartParser.Start;
import io.hv.loop.EventLoop;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stream into parts, holding one buffer of it. It moves only while someone waits: for the
 * next part, or for more of the current one. Safe on any thread.
 */
public final class PartStream implements Flow.Subscriber<ByteBuffer> {
  private final @Nullable EventLoop loop;
  private final PartParser parser;
  private final Serial serial;
  private Flow.@Nullable Subscription source;
  private @Nullable CompletableFuture<Optional<Part>> wanted;
  private @Nullable Content current;
  private @Nullable Throwable failure;
  private boolean requested;
  private boolean inputEnded;

  public PartStream(@Nullable EventLoop loop, PartParser parser) {
    this.loop = loop;
    this.parser = parser;
    this.serial = new Serial(loop);
  }

  /** Gives up the rest of the current part, and completes {@code result} with the next, if any. */
  public void next(CompletableFuture<Optional<Part>> result) {
    change(
        () -> {
          if (failure != null) {
            result.completeExceptionally(failure);
          } else if (wanted != null) {
            result.completeExceptionally(
                new IllegalStateException("wait for one part before asking for the next"));
          } else {
            wanted = result;
            if (current != null) {
              endPart(new IllegalStateException("this part was skipped: read it before the next"));
            }
          }
        });
  }

  /** Cancels the stream, and fails whoever waits or comes later. */
  public void stop(Throwable cause) {
    serial.run(() -> fail(cause));
  }

  private void change(Runnable update) {
    serial.run(
        () -> {
          try {
            update.run();
            pump();
          } catch (RuntimeException e) {
            fail(e);
          }
        });
  }

  /** Throws the parser's {@link HttpException}. */
  private void pump() {
    while (failure == null && (wanted != null || (current != null && current.demand > 0))) {
      switch (parser.next()) {
        case Start(PartHead head) -> {
          current = new Content();
          deliver(Optional.of(head.with(Body.stream(current))));
        }
        case Data(ByteBuffer bytes) -> {
          if (current != null) {
            current.publish(bytes);
          }
        }
        case Mark.END_OF_PART -> endPart(null);
        case Mark.NEEDS_INPUT -> {
          if (inputEnded) {
            parser.endOfInput();
            deliver(Optional.empty());
          } else if (source != null && !requested) {
            requested = true;
            source.request(1);
          }
          return;
        }
      }
    }
  }

  private void deliver(Optional<Part> part) {
    var result = wanted;
    wanted = null;
    if (result != null) {
      result.complete(part);
    }
  }

  private void endPart(@Nullable Throwable cause) {
    Content ended = current;
    current = null;
    if (ended != null) {
      ended.end(cause);
    }
  }

  private void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
      if (source != null) {
        source.cancel();
      }
      if (wanted != null) {
        wanted.completeExceptionally(cause);
      }
      endPart(cause);
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    change(
        () -> {
          source = given;
          if (failure != null) {
            given.cancel();
          }
        });
  }

  @Override
  public void onNext(ByteBuffer data) {
    change(
        () -> {
          requested = false;
          parser.feed(data);
        });
  }

  @Override
  public void onError(Throwable cause) {
    stop(cause);
  }

  @Override
  public void onComplete() {
    change(() -> inputEnded = true);
  }

  /** One part's bytes. Its body sees to it that there is one subscriber at most. */
  private final class Content implements Arriving, Flow.Subscription {
    private Flow.@Nullable Subscriber<? super ByteBuffer> subscriber;
    private @Nullable Throwable cutBy;
    private long demand;

    @Override
    public @Nullable EventLoop loop() {
      return loop;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super ByteBuffer> reader) {
      change(
          () -> {
            if (cutBy == null) {
              subscriber = reader;
              reader.onSubscribe(this);
            } else {
              Demand.refuse(reader, cutBy);
            }
          });
    }

    @Override
    public void request(long n) {
      change(
          () -> {
            if (n <= 0) {
              end(Demand.notPositive(n));
            } else if (subscriber != null) {
              demand = Demand.add(demand, n);
            }
          });
    }

    @Override
    public void cancel() {
      change(this::leave);
    }

    void publish(ByteBuffer bytes) {
      if (subscriber != null) {
        demand--;
        subscriber.onNext(bytes);
      }
    }

    void end(@Nullable Throwable cause) {
      var reader = subscriber;
      cutBy = cause;
      leave();
      if (reader != null && cause == null) {
        reader.onComplete();
      } else if (reader != null) {
        reader.onError(cause);
      }
    }

    private void leave() {
      subscriber = null;
      demand = 0;
    }
  }
}
