package io.hv.bench.http;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderNames.DATE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.hv.bench.harness.Child;
import io.hv.bench.harness.NettyServer;
import io.hv.bench.load.SelfSigned;
import io.hv.bench.timers.Lateness;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler.Sharable;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;

/** Netty's bare codec: no aggregator, encoded constants, void promises, a flush for each read. */
@Sharable
final class NettyHttp extends ChannelInboundHandlerAdapter {
  private static final AsciiString TYPE = AsciiString.cached(Plaintext.TYPE);
  private static final AsciiString LENGTH = AsciiString.cached("" + Plaintext.BYTES.length);
  private static final DefaultHttpHeadersFactory TRUSTED =
      DefaultHttpHeadersFactory.headersFactory().withValidation(false);

  private AsciiString date = new AsciiString(Plaintext.date());

  /**
   * Takes what to serve: "plaintext"; "close", which heeds {@code Connection}; "timers"; "tls" and
   * the key store; or "port" and one to listen on, outside a {@link Child}.
   */
  static void main(String[] args) throws Exception {
    String mode = args[0];
    SSLContext tls = mode.equals("tls") ? SelfSigned.context(Path.of(args[1])) : null;
    NettyServer server = NettyServer.start();
    NettyHttp handler = new NettyHttp();
    server
        .loop()
        .scheduleAtFixedRate(() -> handler.date = new AsciiString(Plaintext.date()), 1, 1, SECONDS);
    int port =
        server.listen(
            mode.equals("port") ? Integer.parseInt(args[1]) : 0,
            channel -> {
              if (tls != null) {
                channel.pipeline().addLast(NettyServer.tls(tls));
              }
              channel.pipeline().addLast(new HttpResponseEncoder(), new HttpRequestDecoder());
              if (mode.equals("close")) {
                channel.pipeline().addLast(new HttpServerKeepAliveHandler());
              }
              channel.pipeline().addLast(handler);
            });
    switch (mode) {
      case "port" -> {}
      case "timers" -> Child.serve(port, Lateness.on(server.loop()));
      default -> Child.serve(port);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A singleton, which spares the interface checks below.
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message == LastHttpContent.EMPTY_LAST_CONTENT) {
      return;
    }
    if (message instanceof HttpRequest request && request.uri().equals(Plaintext.PATH)) {
      HttpHeaders headers =
          TRUSTED.newHeaders().add(DATE, date).add(CONTENT_TYPE, TYPE).add(CONTENT_LENGTH, LENGTH);
      context.write(
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1,
              HttpResponseStatus.OK,
              Unpooled.wrappedBuffer(Plaintext.BYTES),
              headers,
              EmptyHttpHeaders.INSTANCE),
          context.voidPromise());
    } else {
      ReferenceCountUtil.release(message);
      context.close();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    context.flush();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close(); // wrk ends by resetting its connections.
  }
}
