/** Loads on plain JDK sockets, for any protocol that has one message in flight on a connection. */
@NullMarked
package io.hv.bench.load;

import org.jspecify.annotations.NullMarked;
