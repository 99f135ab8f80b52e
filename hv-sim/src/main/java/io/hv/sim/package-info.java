/**
 * Runs whole programs in a unit test, on simulated time and a simulated network.
 *
 * <p>{@link io.hv.sim.Simulation} and {@link io.hv.sim.Network} are the API. Under them an {@code
 * Engine} takes events from the {@code Timeline} and gives turns to loops and {@code Workers}. Each
 * loop has a {@code SimDriver} on a {@code Host}, and packets cross the {@code Link}s of the {@code
 * Topology}. One thread runs at a time, so almost nothing here takes a lock.
 */
@NullMarked
package io.hv.sim;

import org.jspecify.annotations.NullMarked;
