/**
 * What stands behind static files, blocking handlers, multipart and the filters in the box. None of
 * it knows of connections: each takes a request and gives a reply.
 */
@NullMarked
package io.hv.http.content;

import org.jspecify.annotations.NullMarked;
