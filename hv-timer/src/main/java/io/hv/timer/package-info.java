/**
 * Timers. A {@link io.hv.timer.Scheduler} turns a {@link io.hv.timer.Schedule} into a {@link
 * io.hv.timer.Timer}, and a {@link io.hv.timer.TimerQueue} keeps and runs them.
 *
 * <p>Inside the queue, a timer waits unsorted in a {@code Slot} of the {@code Wheel}, and takes its
 * exact place in the {@code DueHeap} just before it runs.
 */
@NullMarked
package io.hv.timer;

import org.jspecify.annotations.NullMarked;
