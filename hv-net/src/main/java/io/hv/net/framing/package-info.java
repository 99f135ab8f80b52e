/**
 * The framings behind {@link io.hv.net.Framing}'s factories. They use only the public API, as a
 * user's own would.
 */
@NullMarked
package io.hv.net.framing;

import org.jspecify.annotations.NullMarked;
