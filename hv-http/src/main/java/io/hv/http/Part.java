package io.hv.http;

import java.util.Optional;

/**
 * One field or file of a {@code multipart/form-data} body. Immutable, but for a body that is read
 * once.
 *
 * @param name the field's name in the form
 * @param filename the name of the file without any folders, if a file was chosen. The client makes
 *     it up, so do not let it choose which file of yours is written.
 * @param headers the part's own, such as {@code Content-Type}
 * @param body in memory from {@link Request#parts}, and a stream from {@link Multipart}
 */
public record Part(String name, Optional<String> filename, Headers headers, Body body) {
  /** Returns the media type that the client claims, which is {@code text/plain} unless it says. */
  public String contentType() {
    return headers.get("Content-Type").orElse("text/plain");
  }
}
