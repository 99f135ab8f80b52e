/**
 * HTTP on the event loop. An {@link io.hv.http.HttpServer} gives each {@link io.hv.http.Request} to
 * a {@link io.hv.http.Router}, whose filters and handlers answer with a {@link io.hv.http.Reply}.
 */
@NullMarked
package io.hv.http;

import org.jspecify.annotations.NullMarked;
