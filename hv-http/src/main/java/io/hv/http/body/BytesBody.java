package io.hv.http.body;

import io.hv.http.Body;
import java.nio.ByteBuffer;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/** A body in memory. It owns its array, which nobody changes. */
public final class BytesBody implements Body {
  public static final BytesBody EMPTY = new BytesBody(new byte[0]);

  private final byte[] array;

  public BytesBody(byte[] array) {
    this.array = array;
  }

  /** Returns the array itself, or throws if the body is not in memory. */
  public static byte[] arrayOf(Body body) {
    if (body instanceof BytesBody bytes) {
      return bytes.array;
    }
    throw new IllegalStateException(
        "this body is not in memory: collect it, save it or subscribe to it");
  }

  public byte[] array() {
    return array;
  }

  /** Returns whether it is better sent at once than fed to a connection as that drains. */
  public boolean isSmall() {
    return array.length <= Slices.SLICE_BYTES;
  }

  @Override
  public OptionalLong length() {
    return OptionalLong.of(array.length);
  }

  @Override
  public void subscribe(Flow.Subscriber<? super ByteBuffer> subscriber) {
    Slices.publish(subscriber, array.length, this::slice, () -> {});
  }

  private CompletableFuture<ByteBuffer> slice(long offset, int count) {
    return CompletableFuture.completedFuture(
        ByteBuffer.wrap(array).slice((int) offset, count).asReadOnlyBuffer());
  }

  @Override
  public void discard() {}
}
