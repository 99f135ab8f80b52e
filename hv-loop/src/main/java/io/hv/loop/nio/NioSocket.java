package io.hv.loop.nio;

import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Map;

/** A stream socket. It keeps its addresses, because a closed channel no longer gives them. */
final class NioSocket extends NioChannel<SocketChannel> implements Socket {
  private final SocketAddress remote;
  private SocketAddress local;

  NioSocket(NioDriver driver, SocketChannel channel, SocketAddress remote) throws IOException {
    super(driver, channel);
    this.remote = remote;
    // The JDK learns the local address only when a connect finishes.
    SocketAddress bound = channel.getLocalAddress();
    this.local = bound != null ? bound : new InetSocketAddress(0);
  }

  static Socket connect(
      NioDriver driver, SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return Channels.setUp(
        Channels.open(address, SocketChannel::open),
        channel -> {
          Channels.setByName(channel, options);
          channel.connect(address);
          return new NioSocket(driver, channel, address);
        });
  }

  @Override
  int operations(boolean read, boolean write) {
    if (channel.isConnectionPending()) {
      return write ? SelectionKey.OP_CONNECT : 0;
    }
    return super.operations(read, write);
  }

  @Override
  public void finishConnect() throws IOException {
    if (channel.finishConnect()) {
      local = channel.getLocalAddress();
      updateKey();
    }
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    return channel.read(into);
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    return channel.write(from);
  }

  @Override
  public long sendFile(FileHandle file, long position, long count) throws IOException {
    return ((ChannelFile) file).transferTo(channel, position, count);
  }

  @Override
  public void shutdownOutput() throws IOException {
    channel.shutdownOutput();
  }

  @Override
  public void reset() {
    try {
      channel.setOption(StandardSocketOptions.SO_LINGER, 0);
    } catch (IOException _) {
      // It is closed or broken already.
    }
    close();
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }

  @Override
  public SocketAddress remoteAddress() {
    return remote;
  }
}
