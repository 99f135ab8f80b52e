/** The filters that come with hv. They see requests and responses as any filter does. */
@NullMarked
package io.hv.http.filters;

import org.jspecify.annotations.NullMarked;
