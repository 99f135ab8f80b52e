/** Path patterns, and the tree that finds the route for a method and a path. */
@NullMarked
package io.hv.http.routing;

import org.jspecify.annotations.NullMarked;
