package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.blocking.BodyInput;
import io.hv.http.blocking.BodyOutput;
import io.hv.http.body.BytesBody;
import io.hv.http.body.Collector;
import io.hv.http.body.FileBody;
import io.hv.http.body.FileSaver;
import io.hv.http.body.Limiter;
import io.hv.http.body.Loops;
import io.hv.http.body.StreamBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;

/**
 * The content of a message: bytes in memory, part of a file, or a stream.
 *
 * <p>Bytes can be used any number of times. A file or a stream is read once, by whoever first
 * sends, subscribes to, collects, saves or discards it; a second reader gets an {@link
 * IllegalStateException} through {@code onError}. All of these work from any thread.
 *
 * <p>A buffer that is published belongs to the subscriber, which may keep it. A body that is
 * arriving on a connection is published on that connection's loop, and is read from the socket only
 * as fast as it is requested.
 */
public sealed interface Body extends Flow.Publisher<ByteBuffer>
    permits BytesBody, FileBody, StreamBody {

  /** Writes a body on a thread that may block. */
  @FunctionalInterface
  interface Producer {
    /** Writes all of it. The body ends when this returns, and is broken if this throws. */
    void writeTo(OutputStream out) throws Exception;
  }

  /** Returns the body of no bytes. */
  static Body empty() {
    return BytesBody.EMPTY;
  }

  /** Copies {@code bytes}. To send the same large array often, keep the body. */
  static Body of(byte[] bytes) {
    return new BytesBody(bytes.clone());
  }

  /** Encodes {@code text} as UTF-8. */
  static Body of(String text) {
    return new BytesBody(text.getBytes(UTF_8));
  }

  /** Opens a regular file now, on this thread, to be sent whole. */
  static Body file(Path path) throws IOException {
    return FileBody.open(Loops.current(), path).whole();
  }

  /** Takes over a channel, and closes it once {@code count} bytes are read or discarded. */
  static Body file(FileChannel file, long position, long count) {
    return FileBody.of(
        file, Require.atLeast(0, "position", position), Require.atLeast(0, "count", count));
  }

  /**
   * Makes a stream of unknown length. The connection that sends it subscribes on its loop, requests
   * buffers while the peer keeps up, and cancels if the connection closes or the body is not
   * wanted, as for HEAD. The publisher may signal on any thread. If it fails, the connection closes
   * in a way that shows the peer that the body is incomplete.
   */
  static Body stream(Flow.Publisher<ByteBuffer> source) {
    return new StreamBody(source, StreamBody.UNKNOWN_LENGTH, false);
  }

  /** Makes a stream that has to publish exactly {@code length} bytes. */
  static Body stream(Flow.Publisher<ByteBuffer> source, long length) {
    return new StreamBody(source, Require.atLeast(0, "length", length), false);
  }

  /**
   * Makes a stream that need never complete, such as a feed of events. A server ends it cleanly,
   * and cancels the subscription, when it begins to shut down or the client closes its side.
   */
  static Body endless(Flow.Publisher<ByteBuffer> source) {
    return new StreamBody(source, StreamBody.UNKNOWN_LENGTH, true);
  }

  /**
   * Makes a stream of what {@code producer} writes on a virtual thread, which starts when the first
   * bytes are wanted, and so never for HEAD. Writes are buffered until {@code flush}; they wait
   * while the peer is behind, and throw {@link IOException} once it has gone. For a reader that has
   * no loop, as in a test, it is all written into memory first.
   */
  static Body output(Producer producer) {
    return stream(new BodyOutput(Objects.requireNonNull(producer, "producer")));
  }

  /** Returns the number of bytes, if it is known before they are read. */
  OptionalLong length();

  /** Returns whether {@link #bytes} can be called. */
  default boolean isInMemory() {
    return this instanceof BytesBody;
  }

  /** Returns whether {@link #endless} made this. A filter that wraps it should make another. */
  default boolean isEndless() {
    return false;
  }

  /**
   * Returns a copy of the bytes.
   *
   * @throws IllegalStateException for a file or a stream
   */
  default byte[] bytes() {
    return BytesBody.arrayOf(this).clone();
  }

  /** Decodes the bytes as UTF-8. Throws as {@link #bytes} does. */
  default String text() {
    return new String(BytesBody.arrayOf(this), UTF_8);
  }

  /**
   * Returns this body with a limit. Past it, reading fails with an {@link HttpException} of 413.
   *
   * @throws HttpException at once, if the length is known to be greater
   */
  default Body limit(long maxBytes) {
    return Limiter.limit(this, Require.atLeast(0, "maxBytes", maxBytes));
  }

  /** Reads all of this into memory. Fails as {@link #limit} does, but always through the future. */
  default CompletableFuture<Body> collect(int maxBytes) {
    return Collector.collect(this, maxBytes);
  }

  /**
   * Writes this to a file in constant memory and off the loop, and gives the number of bytes.
   *
   * <p>The bytes go to a temporary file in the same folder, which replaces {@code file} when all
   * are on disk and is deleted on failure. So a broken upload destroys nothing.
   */
  default CompletableFuture<Long> saveTo(Path file) {
    return FileSaver.save(this, file);
  }

  /**
   * Begins to read this on a thread that may block, such as that of {@link Handler#blocking}, in
   * constant memory. Closing the stream gives up the rest. If the body fails, a read throws an
   * {@link IOException} with that cause; let out of a blocking handler, it keeps its status.
   *
   * @throws IllegalStateException on a loop, unless the body is in memory
   */
  default InputStream inputStream() {
    return BodyInput.open(this);
  }

  /**
   * Gives up a body that will not be read: closes the file, or subscribes to the stream and
   * cancels. A filter that drops a response should call it. Does nothing if reading has begun.
   */
  void discard();
}
