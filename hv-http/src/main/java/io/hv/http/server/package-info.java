/**
 * The server's side of an HTTP/1.1 connection: one exchange at a time, its timeouts and its end.
 */
@NullMarked
package io.hv.http.server;

import org.jspecify.annotations.NullMarked;
