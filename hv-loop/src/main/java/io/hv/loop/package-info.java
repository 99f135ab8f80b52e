/**
 * The event loop: one thread that runs timers, I/O callbacks and tasks from other threads. Start at
 * {@link io.hv.loop.EventLoop}.
 */
@NullMarked
package io.hv.loop;

import org.jspecify.annotations.NullMarked;
