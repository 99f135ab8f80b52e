package io.hv.http.content;

import io.hv.http.Body;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file, ready to be sent once.
 *
 * @param etag a strong entity tag, with its quotes
 */
public record Content(long size, String etag, @Nullable Instant lastModified, Slicer slicer) {
  /** Gives part of the file to a body, which has to be sent or discarded. */
  interface Slicer {
    Body slice(long position, long count);
  }
}
