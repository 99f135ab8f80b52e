/**
 * The one seam between a loop and the outside world: clocks, waiting, sockets, files and threads.
 *
 * <p>It is exported to hv-net and hv-sim alone and is no part of the public API. The epoll, nio and
 * simulated drivers all keep the contract written here.
 */
@NullMarked
package io.hv.loop.driver;

import org.jspecify.annotations.NullMarked;
