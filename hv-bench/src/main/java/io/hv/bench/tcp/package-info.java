/** The TCP table: one-loop echo servers on one core, and plain JDK sockets on another. */
@NullMarked
package io.hv.bench.tcp;

import org.jspecify.annotations.NullMarked;
