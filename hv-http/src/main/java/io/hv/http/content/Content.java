package io.hv.http.content;

import io.hv.http.Body;
import io.hv.http.Request;
import io.hv.http.body.FileBody;
import io.hv.http.body.Loops;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HexFormat;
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

  /** Opens a file on disk to answer a request. */
  public static Content open(Request request, Path path) throws IOException {
    FileBody.Opened file = FileBody.open(Loops.of(request), path);
    long size = file.whole().length().orElseThrow();
    Instant changed = file.lastModified();
    long nanos = changed.getEpochSecond() * 1_000_000_000 + changed.getNano();
    String etag = '"' + HexFormat.of().toHexDigits(nanos) + '-' + size + '"';
    return new Content(size, etag, changed, file.whole()::slice);
  }
}
