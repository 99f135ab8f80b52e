/** The driver that runs anywhere, on the JDK's selector and channels. */
@NullMarked
package io.hv.loop.nio;

import org.jspecify.annotations.NullMarked;
