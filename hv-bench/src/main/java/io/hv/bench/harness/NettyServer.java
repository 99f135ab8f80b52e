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
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The set-up that Netty's contenders share: one loop, which accepts and serves. */
public record NettyServer(EventLoop loop, Class<? extends ServerChannel> listener) {

  /** Starts a loop on epoll, or on NIO if {@code hv.driver} puts hv there. */
  public static NettyServer start() {
    return "nio".equals(System.getProperty("hv.driver"))
        ? new NettyServer(
            new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()).next(),
            NioServerSocketChannel.class)
        : new NettyServer(
            new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()).next(),
            EpollServerSocketChannel.class);
  }

  /** A server's TLS handler, on the JDK's provider. */
  public static SslHandler tls(SSLContext context) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    return new SslHandler(engine);
  }

  /** Listens on a loopback port, any if it is 0, and returns it. */
  public int listen(int port, Consumer<Channel> setUp) {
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
            .bind("127.0.0.1", port)
            .syncUninterruptibly()
            .channel();
    return ((InetSocketAddress) bound.localAddress()).getPort();
  }
}
