package io.hv.bench.harness;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** The set-up that Netty's contenders share: one loop, which accepts and serves. */
public record NettyServer(EventLoop loop, Class<? extends ServerChannel> listener) {

  /** Starts a loop on "epoll" or "nio". */
  public static NettyServer on(String transport) {
    return transport.equals("nio")
        ? new NettyServer(
            new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next(),
            NioServerSocketChannel.class)
        : new NettyServer(
            new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()).next(),
            EpollServerSocketChannel.class);
  }

  /** Listens on a loopback port, and returns it. */
  public int listen(Consumer<Channel> setUp) {
    Channel bound =
        new ServerBootstrap()
            .group(loop)
            .channel(listener)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    setUp.accept(channel);
                  }
                })
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    return ((InetSocketAddress) bound.localAddress()).getPort();
  }
}
