/**
 * Starts contenders, warms them, interleaves their rounds and judges the medians. A table is a list
 * of heats, a heat is some contenders and some rows, and a row yields figures with targets.
 */
@NullMarked
package io.hv.bench.harness;

import org.jspecify.annotations.NullMarked;
