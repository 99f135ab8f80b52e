/**
 * Points in time ({@link io.hv.time.TimeStamp}), the clocks that give them ({@link
 * io.hv.time.TimeSource}), real or moved by hand, and calendars of them ({@link io.hv.time.Cron}).
 */
@NullMarked
package io.hv.time;

import org.jspecify.annotations.NullMarked;
