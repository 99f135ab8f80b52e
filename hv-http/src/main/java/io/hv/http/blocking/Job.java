package io.hv.http.blocking;

import io.hv.http.HttpException;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The blocking work of one request: its handler, and then whatever writes its response. It holds a
 * place in the handler's bound while either runs, and closes the readers that they leave open,
 * which would stall the connection. Safe on any thread.
 *
 * <p>A writer takes the place only once its body is subscribed to, so a response that a filter
 * drops cannot keep it.
 */
public final class Job {
  private static final ScopedValue<Job> CURRENT = ScopedValue.newInstance();
  private static final int MAX_CAUSES = 16;

  private final @Nullable EventLoop loop;
  private final AtomicInteger running;
  private final List<Runnable> closers = new ArrayList<>();
  private int holders = 1;
  private boolean expectsWriter;

  /** Takes over one count of {@code running}. */
  Job(@Nullable EventLoop loop, AtomicInteger running) {
    this.loop = loop;
    this.running = running;
  }

  /** Runs {@code closer} when the calling thread's job ends, if it has one. */
  public static void closeAtEnd(Runnable closer) {
    if (CURRENT.isBound()) {
      CURRENT.get().add(closer);
    }
  }

  /** Returns the job that a writer made on this thread is part of: the thread's, or its own. */
  static Job ofNewWriter() {
    if (CURRENT.isBound()) {
      return CURRENT.get().expectWriter();
    }
    Job own = new Job(null, new AtomicInteger(1)).expectWriter();
    own.release();
    return own;
  }

  private synchronized void add(Runnable closer) {
    closers.add(closer);
  }

  private synchronized Job expectWriter() {
    expectsWriter = true;
    return this;
  }

  private synchronized boolean expectsWriter() {
    return expectsWriter;
  }

  /** Does part of the job. A body that was refused fails it with the refusal, however wrapped. */
  <T> T call(Callable<T> work) throws Exception {
    try {
      return Loops.workingFor(loop).where(CURRENT, this).call(work::call);
    } catch (Exception failure) {
      Throwable link = failure;
      for (int i = 0; link != null && i < MAX_CAUSES; i++, link = link.getCause()) {
        if (link instanceof BodyInput.Broken && link.getCause() instanceof HttpException refusal) {
          throw refusal;
        }
      }
      // Waiting with get() is to fail a request just as join() does.
      throw failure instanceof ExecutionException && failure.getCause() instanceof Exception cause
          ? cause
          : failure;
    }
  }

  /** Frees the place before the client can ask again, unless a writer is to take it over. */
  void endHandler(Runnable reply) {
    if (expectsWriter()) {
      reply.run();
      release();
    } else {
      release();
      reply.run();
    }
  }

  synchronized void beginWriter() {
    expectsWriter = false;
    if (holders++ == 0) {
      running.incrementAndGet();
    }
  }

  void release() {
    leave().forEach(Runnable::run);
  }

  private synchronized List<Runnable> leave() {
    if (--holders > 0) {
      return List.of();
    }
    running.decrementAndGet();
    return expectsWriter ? List.of() : List.copyOf(closers);
  }
}
