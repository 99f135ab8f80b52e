package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.loop.EventLoop;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Clients that write several requests without waiting: the replies come in the same order. */
final class PipelineStorm {
  private final Storm storm;
  private final Shop shop;

  PipelineStorm(Storm storm) {
    this.storm = storm;
    shop = new Shop(storm);
  }

  void start() {
    String host = Site.open(storm, shop.routes());
    EventLoop user = storm.loop("user");
    for (int count = storm.dice.between(1, 2); count > 0; count--) {
      TcpClient.Builder client = storm.tuning.client(TcpClient.on(user)).handler(new Pipeline());
      storm.after(
          storm.dice.time(Storm.SPAN), user, () -> storm.watch(client.connectOnce(host, 80)));
    }
  }

  private final class Pipeline implements ConnectionHandler {
    private final List<Order> orders = new ArrayList<>();
    private final Buffer unsent = Buffer.create();
    private final Buffer received = Buffer.create();
    private Ledger.@Nullable Promise closed;

    @Override
    public void onOpen(TcpConnection connection) {
      closed = storm.ledger.expect("the close of a pipeline");
      for (int count = storm.dice.between(1, 6); count > 0; count--) {
        orders.add(shop.newOrder());
        write(orders.getLast());
      }
      if (storm.strikes(Fault.HANG_UPS, 2)) {
        unsent.truncate(storm.dice.between(0, unsent.readableBytes()));
      }
      if (storm.strikes(Fault.HANG_UPS, 3)) {
        storm.sometime(connection::abort);
      }
      send(connection);
    }

    private void write(Order order) {
      unsent.writeString(order + " HTTP/1.1\r\nHost: api\r\n");
      Content upload = order.upload;
      if (!order.hasBody()) {
        unsent.writeString("\r\n");
        return;
      }
      if (storm.dice.oneIn(5)) {
        unsent.writeString("Expect: 100-continue\r\n");
      }
      if (storm.dice.oneIn(2)) {
        unsent.writeString("Content-Length: " + upload.length() + "\r\n\r\n");
        unsent.writeBytes(upload.bytes());
        return;
      }
      unsent.writeString("Transfer-Encoding: chunked\r\n\r\n");
      for (int at = 0, count; at < upload.length(); at += count) {
        count = upload.nextPiece(storm.dice, at);
        unsent.writeString(Integer.toHexString(count) + "\r\n");
        unsent.writeBytes(upload.bytes(at, count)).writeString("\r\n");
      }
      unsent.writeString("0\r\n\r\n");
    }

    private void send(TcpConnection connection) {
      if (storm.strikes(Fault.STALLS, 2)) {
        connection.send(unsent.readBytes(storm.dice.between(0, unsent.readableBytes())));
        connection.runAfter(storm.stall(), () -> send(connection));
      } else {
        connection.send(unsent);
        if (storm.dice.oneIn(2)) {
          connection.shutdownOutput();
        }
      }
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      received.writeBytes(in);
      if (storm.strikes(Fault.STALLS, 20)) {
        connection.pauseReading();
        connection.runAfter(storm.stall(), connection::resumeReading);
      }
    }

    @Override
    public void onClose(TcpConnection connection, @Nullable Throwable cause) {
      closed.keep(cause);
      Transcript transcript =
          new Transcript(received.readString(received.readableBytes(), ISO_8859_1));
      for (Order order : orders) {
        Transcript.Answer answer = transcript.next(order.method.equals("HEAD"));
        if (answer == null) {
          storm.excuse(order, "no reply, and then " + cause);
          break;
        }
        check(order, answer);
        if (answer.header("Connection").equals(Optional.of("close"))) {
          if (order.method.equals("HEAD") && answer.status() != 200) {
            // A refusal from before the method had arrived has a body.
            return;
          }
          break;
        }
      }
      storm.ledger.check(transcript.isAtEnd(), "more came after the last reply to %s", orders);
    }

    private void check(Order order, Transcript.Answer answer) {
      storm.ledger.note("%s got %s", order, answer);
      if (order.checkHead(answer.status(), answer.header(Shop.ORDER_HEADER))) {
        Content expected = order.expected();
        byte[] body = answer.body();
        boolean right = answer.whole() ? expected.is(body) : expected.hasAt(0, body);
        storm.ledger.check(right, "%s got %d bytes, not %s", order, body.length, expected);
      }
      if (!answer.whole()) {
        storm.excuse(order, "its reply was cut short");
      }
    }
  }
}
