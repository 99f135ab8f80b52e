/**
 * Points in time ({@link io.hv.time.TimeStamp}) and the clocks that give them ({@link
 * io.hv.time.TimeSource}), real or moved by hand.
 */
@NullMarked
package io.hv.time;

import org.jspecify.annotations.NullMarked;
