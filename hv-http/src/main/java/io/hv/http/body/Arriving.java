package io.hv.http.body;

import io.hv.loop.EventLoop;
import java.nio.ByteBuffer;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** A stream that publishes on one loop, whoever subscribes. Its readers wait on that loop too. */
public interface Arriving extends Flow.Publisher<ByteBuffer> {
  @Nullable EventLoop loop();
}
