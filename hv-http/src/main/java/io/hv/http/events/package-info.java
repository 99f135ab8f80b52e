/** Server-sent events: their text, and the publisher that feeds it to a response. */
@NullMarked
package io.hv.http.events;

import org.jspecify.annotations.NullMarked;
