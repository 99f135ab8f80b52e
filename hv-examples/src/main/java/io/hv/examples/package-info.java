/**
 * Small programs that show hv at work, one to a file. {@link io.hv.examples.Hv} lists them as the
 * subcommands of {@code ./hv}.
 */
@NullMarked
package io.hv.examples;

import org.jspecify.annotations.NullMarked;
