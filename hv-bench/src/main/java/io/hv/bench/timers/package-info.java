/** The timer and task table. The work runs inside each contender's JVM, on its loop. */
@NullMarked
package io.hv.bench.timers;

import org.jspecify.annotations.NullMarked;
