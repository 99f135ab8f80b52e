package io.hv.http.server;

/** A server's limits and timeouts, which {@link io.hv.http.HttpServer.Builder} describes. */
public record Limits(
    int maxRequestLineBytes,
    int maxHeadBytes,
    int maxBodyBytes,
    long headNanos,
    long keepAliveNanos,
    long bodyNanos,
    long replyNanos) {}
