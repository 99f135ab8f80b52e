/**
 * Servers, clients and their connections. Start at {@link io.hv.net.TcpServer} and {@link
 * io.hv.net.ConnectionHandler}.
 *
 * <table>
 *   <caption>Where the work is done</caption>
 *   <tr><td>getting a socket<td>Acceptor, Connector, Roster
 *   <tr><td>a connection's life<td>Connection, ConnectionFront, Timeouts, Relay
 *   <tr><td>overload<td>Line, MemoryBudget
 *   <tr><td>its bytes<td>Inbox, Outbox, Chunk, ArrayPool, and the package {@code framing}
 *   <tr><td>TLS<td>Handshake, Flight, SecureSocket, Wire, and the package {@code keys}
 *   <tr><td>UDP<td>DatagramPump
 *   <tr><td>what one loop's sockets share<td>LoopSockets, LoopTls
 * </table>
 *
 * <p>Nothing here reads a clock, opens a socket or starts a thread but through its loop, so all of
 * it runs in a simulation unchanged.
 */
@NullMarked
package io.hv.net;

import org.jspecify.annotations.NullMarked;
