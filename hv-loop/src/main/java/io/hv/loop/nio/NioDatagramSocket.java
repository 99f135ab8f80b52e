package io.hv.loop.nio;

import io.hv.loop.driver.DatagramSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A UDP socket. */
final class NioDatagramSocket extends NioChannel<DatagramChannel> implements DatagramSocket {
  private final SocketAddress local;

  private NioDatagramSocket(NioDriver driver, DatagramChannel channel) throws IOException {
    super(driver, channel);
    this.local = channel.getLocalAddress();
  }

  static DatagramSocket open(
      NioDriver driver, InetSocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return Channels.setUp(
        Channels.open(address, DatagramChannel::open),
        channel -> {
          Channels.setByName(channel, options);
          return new NioDatagramSocket(driver, channel.bind(address));
        });
  }

  @Override
  public @Nullable InetSocketAddress receive(ByteBuffer into) throws IOException {
    return (InetSocketAddress) channel.receive(into);
  }

  @Override
  public boolean send(ByteBuffer from, InetSocketAddress to) throws IOException {
    try {
      // The JDK does not say whether an empty datagram found room.
      return channel.send(from, to) > 0 || !from.hasRemaining();
    } catch (UnsupportedAddressTypeException e) {
      throw new SocketException("an IPv4 socket cannot send to " + to, e);
    }
  }

  @Override
  public void join(InetAddress group, NetworkInterface on) throws IOException {
    try {
      channel.join(group, on);
    } catch (IllegalArgumentException e) {
      throw new SocketException("cannot join " + group + ": " + e.getMessage(), e);
    }
  }

  @Override
  public SocketAddress localAddress() {
    return local;
  }

  @Override
  public void close() {
    super.close();
    releasePort();
  }
}
