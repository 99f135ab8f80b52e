package io.hv.fuzz;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.ArrayList;
import java.util.List;

/** Until one of them refuses a request, hv and Netty agree on where each one ends. */
final class NettyTarget implements Target {
  @Override
  public List<String> seeds() {
    // Netty's speed is not on trial, so none of these grows.
    return MessageTarget.REQUESTS.stream().map(seed -> seed.replaceAll("[«»]", "")).toList();
  }

  @Override
  public void check(byte[] input) {
    Messages ours = Messages.requests(Split.whole(input), 2 * MAX_INPUT_BYTES);
    List<Integer> ends = ours.whole().stream().map(Messages.Message::end).toList();
    Decoder theirs = new Decoder();
    EmbeddedChannel channel = new EmbeddedChannel(theirs);
    channel.writeInbound(Unpooled.wrappedBuffer(input));

    // One that still waits for input where the other has found an end disagrees too.
    int compared =
        Math.min(
            ours.refusal().isPresent() ? ends.size() : Integer.MAX_VALUE,
            theirs.refused ? theirs.ends.size() : Integer.MAX_VALUE);
    assertEquals(
        theirs.ends.stream().limit(compared).toList(), ends.stream().limit(compared).toList());
    channel.finishAndReleaseAll();
  }

  private static final class Decoder extends HttpRequestDecoder {
    final List<Integer> ends = new ArrayList<>();
    boolean refused;

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
        throws Exception {
      super.decode(context, in, out);
      for (Object decoded : out) {
        refused |= ((HttpObject) decoded).decoderResult().isFailure();
        if (!refused && decoded instanceof LastHttpContent) {
          ends.add(in.readerIndex());
        }
      }
    }
  }
}
