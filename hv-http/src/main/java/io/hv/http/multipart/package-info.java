/**
 * Forms with files, by RFC 7578: a passive parser, and the two ways to drive it, over a body in
 * memory and over a stream.
 */
@NullMarked
package io.hv.http.multipart;

import org.jspecify.annotations.NullMarked;
