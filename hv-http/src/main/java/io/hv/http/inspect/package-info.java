/** The inspector's figures in Prometheus's text format, and the page that plots them. */
@NullMarked
package io.hv.http.inspect;

import org.jspecify.annotations.NullMarked;
