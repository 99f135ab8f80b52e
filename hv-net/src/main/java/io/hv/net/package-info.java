/**
 * Servers, clients and their connections. Start at {@link io.hv.net.TcpServer} and {@link
 * io.hv.net.ConnectionHandler}.
 *
 * <p>Nothing here reads a clock, opens a socket or starts a thread but through its loop, so all of
 * it runs in a simulation unchanged.
 */
@NullMarked
package io.hv.net;

import org.jspecify.annotations.NullMarked;
