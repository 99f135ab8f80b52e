package io.hv.bench.tcp;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.NettyServer;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.ssl.SslHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/**
 * Netty on epoll: a shared handler, void promises and a flush for each read. Frames keep their
 * delimiter or prefix, so they go back with no copy and no encoder.
 */
@Sharable
final class NettyEcho extends ChannelInboundHandlerAdapter {
  private static final int LONGEST_FRAME = 65_536;

  /** Takes the protocol, and for "tls" the key store. */
  static void main(String[] args) throws Exception {
    Supplier<List<ChannelHandler>> codecs =
        switch (args[0]) {
          case "bytes" -> List::of;
          case "lines" -> () -> List.of(new LineBasedFrameDecoder(LONGEST_FRAME, false, true));
          case "length" -> () -> List.of(new LengthFieldBasedFrameDecoder(LONGEST_FRAME, 0, 4));
          case "tls" -> {
            SSLContext context = SelfSigned.context(Path.of(args[1]));
            yield () -> List.of(tls(context));
          }
          default -> throw new IllegalArgumentException("no protocol is called " + args[0]);
        };
    NettyEcho echo = new NettyEcho();
    Child.serve(
        NettyServer.on("epoll")
            .listen(
                channel -> {
                  codecs.get().forEach(channel.pipeline()::addLast);
                  channel.pipeline().addLast(echo);
                }));
  }

  private static SslHandler tls(SSLContext context) {
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    return new SslHandler(engine);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    context.write(message, context.voidPromise());
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    context.flush();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close(); // The load ends by resetting its connections.
  }
}
