package io.hv.loop.nio;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_CONNECT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import io.hv.loop.driver.Channel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** A channel's place in its driver. Accepting counts as reading, and connecting as writing. */
abstract class NioChannel<C extends SelectableChannel> implements Channel {
  final C channel;
  private final NioDriver driver;
  private @Nullable SelectionKey key;
  private @Nullable Callback callback;
  private boolean wantsRead;
  private boolean wantsWrite;

  NioChannel(NioDriver driver, C channel) {
    this.driver = driver;
    this.channel = channel;
  }

  /** Returns the selector's operations that an interest stands for just now. */
  int operations(boolean read, boolean write) {
    return (read ? OP_READ : 0) | (write ? OP_WRITE : 0);
  }

  @Override
  public final void watch(Callback callback) {
    try {
      if (key == null) {
        key = driver.register(channel, this);
      }
      this.callback = callback;
    } catch (ClosedChannelException _) {
      // No callback follows a close.
    }
  }

  @Override
  public final void interest(boolean read, boolean write) {
    if (read != wantsRead || write != wantsWrite) {
      if (key == null && channel.isOpen()) {
        throw new IllegalStateException("a channel must be watched before it has an interest");
      }
      wantsRead = read;
      wantsWrite = write;
      updateKey();
    }
  }

  final void updateKey() {
    if (key != null && key.isValid()) {
      key.interestOps(operations(wantsRead, wantsWrite));
    }
  }

  /** Calls back for as much as is still of interest, and returns whether it did. */
  final boolean onSelected(int readyOperations) {
    boolean readable = wantsRead && (readyOperations & (OP_READ | OP_ACCEPT)) != 0;
    boolean writable = wantsWrite && (readyOperations & (OP_WRITE | OP_CONNECT)) != 0;
    if (callback == null || !(readable || writable)) {
      return false;
    }
    callback.onReady(readable, writable);
    return true;
  }

  @Override
  public void close() {
    callback = null;
    Channels.closeQuietly(channel);
  }

  /** Frees the port of a channel that has just been closed now, and not in the next poll. */
  final void releasePort() {
    if (key != null) {
      key = null;
      driver.releaseClosed();
    }
  }
}
