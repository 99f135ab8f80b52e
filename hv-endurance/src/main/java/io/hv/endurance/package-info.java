/**
 * Runs a server with default limits in a child JVM on loopback, and shows that it outlasts overload
 * ({@link io.hv.endurance.Overload}) and time ({@link io.hv.endurance.Soak}). It needs Linux.
 */
@NullMarked
package io.hv.endurance;

import org.jspecify.annotations.NullMarked;
