/** Races between a loop and other threads, which jcstress runs by the million. */
@NullMarked
package io.hv.stress;

import org.jspecify.annotations.NullMarked;
