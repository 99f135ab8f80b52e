package io.hv.loop.driver;

import java.net.SocketAddress;

/**
 * One descriptor, with its interest and its callback. No operation on it blocks.
 *
 * <p>Until {@link #watch} it belongs to whichever thread holds it, which may ask for its addresses,
 * close it or hand it on. After that it belongs to its driver's loop.
 */
public interface Channel extends AutoCloseable {
  /** Hears that a channel is ready. It must not throw. */
  interface Callback {
    /**
     * Comes in every turn for as long as the channel is ready for something that it has an interest
     * in. A hang-up or an error counts as ready for both; the next operation reports it.
     */
    void onReady(boolean readable, boolean writable);
  }

  /** Joins the driver, with no interest yet. Calling it again replaces only the callback. */
  void watch(Callback callback);

  /**
   * Sets what to be called back for. Setting the same again costs no system call. With neither, the
   * channel stays silent even after a hang-up.
   *
   * @throws java.io.UncheckedIOException if the system has no room to watch it
   */
  void interest(boolean read, boolean write);

  /**
   * Returns the address that it is bound to, also once it is closed. It may be a wildcard while a
   * socket connects, and for a socket from a wildcard listener that is first asked after its close.
   * Safe on any thread.
   */
  SocketAddress localAddress();

  /** Frees the descriptor. No callback follows, and closing again does nothing. */
  @Override
  void close();
}
