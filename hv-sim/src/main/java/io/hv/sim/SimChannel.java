package io.hv.sim;

import io.hv.loop.driver.Channel;
import java.nio.channels.ClosedChannelException;

/** What all simulated channels share: interest, and telling the driver when it is met. */
abstract sealed class SimChannel implements Channel
    permits SimListener, SimSocket, SimDatagramSocket {
  final World world;

  private SimDriver driver;
  private Callback callback = (_, _) -> {};
  private boolean wantsRead;
  private boolean wantsWrite;
  private boolean closed;

  SimChannel(SimDriver driver) {
    this.driver = driver;
    world = driver.world;
    world.openChannels.add(this);
  }

  abstract boolean isReadable();

  abstract boolean isWritable();

  /** Gives up its address and tells whoever has to know. Called once. */
  abstract void onClose();

  final String describe() {
    String what =
        switch (this) {
          case SimListener _ -> "a listener on ";
          case SimDatagramSocket _ -> "a datagram socket on ";
          case SimSocket socket -> "a connection to " + socket.remoteAddress() + " from ";
        };
    return driver.describe() + " has " + what + localAddress();
  }

  final SimDriver driver() {
    return driver;
  }

  /** Hands a channel that is not yet watched to another loop. */
  final void moveTo(SimDriver target) {
    driver = target;
  }

  /** Must follow whatever may alter {@link #isReadable} or {@link #isWritable}. */
  final void changed() {
    driver.setReady(this, !closed && ((wantsRead && isReadable()) || (wantsWrite && isWritable())));
  }

  final void callBack() {
    callback.onReady(wantsRead && isReadable(), wantsWrite && isWritable());
  }

  final boolean isClosed() {
    return closed;
  }

  final void checkOpen() throws ClosedChannelException {
    if (closed) {
      throw new ClosedChannelException();
    }
  }

  @Override
  public final void watch(Callback callback) {
    this.callback = callback;
    driver.watch(this);
  }

  @Override
  public final void interest(boolean read, boolean write) {
    wantsRead = read;
    wantsWrite = write;
    changed();
  }

  @Override
  public final void close() {
    if (!closed) {
      closed = true;
      world.openChannels.remove(this);
      driver.forget(this);
      onClose();
    }
  }
}
