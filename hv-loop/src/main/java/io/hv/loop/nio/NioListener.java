package io.hv.loop.nio;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.host.SocketFile;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A listening socket. The JDK sets SO_REUSEADDR on it wherever that is safe. */
final class NioListener extends NioChannel<ServerSocketChannel> implements Listener {
  private final SocketAddress local;
  private final @Nullable SocketFile file;
  private final Map<SocketOption<?>, Object> options;

  private NioListener(
      NioDriver driver, ServerSocketChannel channel, Map<SocketOption<?>, Object> options)
      throws IOException {
    super(driver, channel);
    this.local = channel.getLocalAddress();
    this.file = SocketFile.of(local);
    this.options = options;
  }

  static Listener open(
      NioDriver driver, SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    Map<SocketOption<?>, Object> forSockets;
    // The JDK's listeners take few options, so a bad one would otherwise show only on accepting.
    try (SocketChannel trial = Channels.open(address, SocketChannel::open)) {
      forSockets = Channels.setByName(trial, options);
    }
    return Channels.setUp(
        Channels.open(address, ServerSocketChannel::open),
        channel -> {
          Channels.set(channel, Channels.supported(channel, options));
          channel.bind(address, Integer.MAX_VALUE);
          return new NioListener(driver, channel, forSockets);
        });
  }

  @Override
  int operations(boolean read, boolean write) {
    return read ? SelectionKey.OP_ACCEPT : 0;
  }

  @Override
  public @Nullable Socket accept(Driver target) throws IOException {
    NioDriver owner = (NioDriver) target;
    for (SocketChannel next = channel.accept(); next != null; next = channel.accept()) {
      try {
        return Channels.setUp(
            next,
            accepted -> {
              Channels.set(accepted, options);
              return new NioSocket(owner, accepted, accepted.getRemoteAddress());
            });
      } catch (SocketException _) {
        // Some systems refuse options on a connection that was reset while it waited.
      }
    }
    return null;
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }

  @Override
  public void close() {
    if (file != null && channel.isOpen()) {
      file.delete();
    }
    super.close();
    releasePort();
  }
}
