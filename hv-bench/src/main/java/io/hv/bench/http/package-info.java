/** The HTTP table: one-loop servers on one core, and wrk on another. */
@NullMarked
package io.hv.bench.http;

import org.jspecify.annotations.NullMarked;
