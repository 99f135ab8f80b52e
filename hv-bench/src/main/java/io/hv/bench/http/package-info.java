/** The HTTP tables: one-loop servers and clients on one core, and what they talk to on another. */
@NullMarked
package io.hv.bench.http;

import org.jspecify.annotations.NullMarked;
