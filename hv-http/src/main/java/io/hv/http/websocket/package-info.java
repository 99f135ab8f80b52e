/**
 * WebSocket, by RFC 6455. A handshake at either end leads to the same {@link
 * io.hv.http.websocket.Session}, which reads with one {@code FrameReader} and writes with {@link
 * io.hv.http.websocket.Frames}.
 */
@NullMarked
package io.hv.http.websocket;

import org.jspecify.annotations.NullMarked;
