package io.hv.bench.tcp;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.NettyServer;
import io.hv.bench.load.SelfSigned;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LineBasedFrameDecoder;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/**
 * Netty with a shared handler, void promises and a flush for each read. Lines and prefixed frames
 * keep their delimiter or prefix, so they go back with no copy and no encoder.
 */
@Sharable
public final class NettyEcho extends ChannelInboundHandlerAdapter {
  private static final int LONGEST_FRAME = 65_536;

  /** Takes the protocol, and for "tls" the key store. */
  static void main(String[] args) throws Exception {
    Supplier<List<ChannelHandler>> codecs =
        switch (args[0]) {
          case "bytes" -> List::of;
          case "lines" -> () -> List.of(new LineBasedFrameDecoder(LONGEST_FRAME, false, true));
          case "length" -> () -> List.of(new LengthFieldBasedFrameDecoder(LONGEST_FRAME, 0, 4));
          case "websocket" ->
              () ->
                  List.of(
                      new HttpServerCodec(),
                      new HttpObjectAggregator(LONGEST_FRAME),
                      new WebSocketServerProtocolHandler("/ws"));
          case "worker" -> () -> List.of(new ToWorker());
          case "tls" -> {
            SSLContext context = SelfSigned.context(Path.of(args[1]));
            yield () -> List.of(NettyServer.tls(context));
          }
          default -> throw new IllegalArgumentException("no protocol is called " + args[0]);
        };
    NettyEcho echo = new NettyEcho();
    Child.serve(
        NettyServer.start()
            .listen(
                0,
                channel -> {
                  codecs.get().forEach(channel.pipeline()::addLast);
                  channel.pipeline().addLast(echo);
                }));
  }

  private NettyEcho() {}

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

  private static final class ToWorker extends SimpleChannelInboundHandler<ByteBuf> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf in) {
      Worker.echo(
          ByteBufUtil.getBytes(in),
          piece -> context.write(Unpooled.wrappedBuffer(piece), context.voidPromise()),
          context::flush);
    }
  }
}
