/** Fuzz targets for hv's parsers. They are all among the tests, which run a quick form of each. */
@NullMarked
package io.hv.fuzz;

import org.jspecify.annotations.NullMarked;
