/** The command that races hv against its peers. Each table has a package of its own. */
@NullMarked
package io.hv.bench;

import org.jspecify.annotations.NullMarked;
