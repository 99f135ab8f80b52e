package io.hv.loop.driver;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket, readable while connections wait. Once it is closed the address is free at
 * once, and the file of a Unix domain socket is gone.
 */
public interface Listener extends Channel {
  /**
   * Takes a waiting connection, passing over any that failed while they waited.
   *
   * @param target the driver, of the same kind, whose loop will watch the socket
   * @return null if none waits
   * @throws IOException if descriptors or memory have run out; it may work again later
   */
  @Nullable Socket accept(Driver target) throws IOException;
}
