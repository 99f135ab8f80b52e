package io.hv.http.websocket;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** What a {@link io.hv.http.WebSocketOptions} holds, with the meanings that it gives. */
public record Settings(
    int maxMessageBytes,
    Duration heartbeat,
    List<String> subprotocols,
    Predicate<String> origins) {}
