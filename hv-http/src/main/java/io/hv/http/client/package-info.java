/**
 * The insides of the HTTP client and the reverse proxy. Each loop has an Agent, with a Pool for
 * each origin. A Call takes a connection from one and runs a ClientExchange on it. Above calls, a
 * Fetch adds what a client wants (a deadline, redirects, gzip) and a Forwarding what a proxy does.
 */
@NullMarked
package io.hv.http.client;

import org.jspecify.annotations.NullMarked;
