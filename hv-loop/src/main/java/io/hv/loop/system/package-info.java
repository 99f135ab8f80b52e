/** Chooses the driver that suits this machine. */
@NullMarked
package io.hv.loop.system;

import org.jspecify.annotations.NullMarked;
