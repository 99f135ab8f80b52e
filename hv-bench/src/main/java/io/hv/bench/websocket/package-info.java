/** The WebSocket table: one-loop servers on one core, and plain JDK sockets on another. */
@NullMarked
package io.hv.bench.websocket;

import org.jspecify.annotations.NullMarked;
