/**
 * HTTP/1.1 as RFC 9112 writes it, for requests and responses alike: bytes to heads and body data,
 * and back. Nothing here has a socket, a clock or a thread.
 */
@NullMarked
package io.hv.http.codec;

import org.jspecify.annotations.NullMarked;
