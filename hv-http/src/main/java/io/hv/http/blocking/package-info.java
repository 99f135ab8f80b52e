/**
 * Handlers that may block, and bodies as streams of {@code java.io}. Their threads come from {@code
 * loop.offload} and wait only on the loop's futures, so a simulation can run them.
 */
@NullMarked
package io.hv.http.blocking;

import org.jspecify.annotations.NullMarked;
