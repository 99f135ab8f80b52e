package io.hv.http.body;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hv.http.Body;
import io.hv.loop.EventLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Writes a body to a file, asking for each buffer when the one before it is written. */
public final class FileSaver implements Flow.Subscriber<ByteBuffer> {
  private final @Nullable EventLoop loop;
  private final Path target;
  private final Path temporary;
  private final CompletableFuture<Long> result;
  private Flow.Subscription subscription = Demand.none();

  /** The last step that was begun. Each waits for the one before, which guards the two below. */
  private CompletableFuture<Long> step = CompletableFuture.completedFuture(0L);

  private @Nullable FileChannel file;
  private long written;

  private FileSaver(@Nullable EventLoop loop, Path target) {
    this.loop = loop;
    this.target = target;
    // Not Files.createTempFile, whose private permissions would pass to the target.
    this.temporary = target.resolveSibling(".hv-" + UUID.randomUUID() + ".part");
    this.result = Loops.newFuture(loop);
  }

  /** See {@link Body#saveTo}. */
  public static CompletableFuture<Long> save(Body body, Path target) {
    FileSaver saver = new FileSaver(StreamBody.loopOf(body), target);
    body.subscribe(saver);
    return saver.result;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription = given;
    given.request(1);
  }

  @Override
  public void onNext(ByteBuffer data) {
    then(() -> write(data)).thenRun(() -> subscription.request(1));
  }

  @Override
  public void onError(Throwable cause) {
    step.thenRun(() -> fail(cause));
  }

  @Override
  public void onComplete() {
    then(this::commit).thenAccept(result::complete);
  }

  private CompletableFuture<Long> then(Callable<Long> work) {
    CompletableFuture<Long> before = step;
    CompletableFuture<Long> next = new CompletableFuture<>();
    step = next;
    before.thenRun(
        () ->
            Loops.offload(loop, work)
                .whenComplete(
                    (count, failure) -> {
                      if (failure == null && !result.isDone()) {
                        next.complete(count);
                      } else {
                        fail(failure == null ? new IOException("cancelled") : failure);
                      }
                    }));
    return next;
  }

  private void fail(Throwable cause) {
    subscription.cancel();
    Loops.offload(loop, this::cleanUp)
        .whenComplete((_, _) -> result.completeExceptionally(Loops.unwrap(cause)));
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      file = FileChannel.open(temporary, CREATE_NEW, WRITE);
    }
    return file;
  }

  private long write(ByteBuffer data) throws IOException {
    while (data.hasRemaining()) {
      written += file().write(data);
    }
    return written;
  }

  private long commit() throws IOException {
    try (FileChannel whole = file()) {
      whole.force(false);
    }
    Files.move(temporary, target, ATOMIC_MOVE);
    return written;
  }

  private boolean cleanUp() throws IOException {
    try (FileChannel _ = file) {
      return Files.deleteIfExists(temporary);
    }
  }
}
