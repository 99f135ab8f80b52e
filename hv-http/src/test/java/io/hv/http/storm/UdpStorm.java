package io.hv.http.storm;

import io.hv.net.Buffer;
import io.hv.net.DatagramHandler;
import io.hv.net.UdpSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Datagrams and their echoes: each arrives whole, from its sender, and once at most. */
final class UdpStorm {
  private final Storm storm;
  private final List<Content> sent = new ArrayList<>();
  private final BitSet served = new BitSet();
  private final BitSet echoed = new BitSet();
  private final UdpSocket server;

  UdpStorm(Storm storm) {
    this.storm = storm;
    server = bind("api", this::echo);
  }

  void start() {
    if (storm.has(Fault.RESETS)) {
      storm.sim.network().datagramLoss(0.2);
    }
    UdpSocket client = bind("user", this::takeEcho);
    for (int count = storm.dice.between(1, 30); count > 0; count--) {
      if (storm.dice.oneIn(2)) {
        storm.sometime(() -> send(client));
      } else {
        storm.after(storm.dice.time(Storm.SPAN), client.loop(), () -> send(client));
      }
    }
    storm.atEnd(
        () -> {
          if (echoed.cardinality() < sent.size()) {
            storm.excuse("an echo", "only " + echoed + " of " + sent.size() + " came");
          }
        });
  }

  private UdpSocket bind(String host, DatagramHandler handler) {
    UdpSocket.Builder builder = UdpSocket.on(storm.loop(host)).handler(handler);
    storm.tuning.limit(1, 4096, builder::sendQueueLimit);
    UdpSocket socket = builder.bind(host, 80);
    storm.manage(host, socket::shutdown);
    return socket;
  }

  private void send(UdpSocket client) {
    Content content = Content.random(storm.dice, 1400);
    Buffer datagram = Buffer.create().writeInt(sent.size()).writeBytes(content.bytes());
    if (!client.send(datagram, server.address())) {
      // Counting it as served makes its arrival a breach.
      served.set(sent.size());
    }
    sent.add(content);
  }

  private void echo(UdpSocket self, Buffer in, InetSocketAddress from) {
    tick(served, in.copy());
    storm.maybeThrow(5);
    self.send(in, from);
  }

  private void takeEcho(UdpSocket self, Buffer in, InetSocketAddress from) {
    storm.ledger.check(from.equals(server.address()), "%s got an echo from %s", self, from);
    tick(echoed, in);
    storm.maybeThrow(5);
  }

  private void tick(BitSet seen, Buffer datagram) {
    int number = datagram.readInt();
    storm.ledger.check(!seen.get(number), "datagram %d came twice, or though refused", number);
    storm.ledger.check(sent.get(number).is(datagram.readBytes()), "datagram %d changed", number);
    seen.set(number);
  }
}
