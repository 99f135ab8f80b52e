package io.hv.bench.tcp;

import io.hv.bench.harness.Child;
import io.hv.bench.load.SelfSigned;
import io.hv.loop.EventLoop;
import io.hv.net.Framing;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.nio.file.Path;

/** hv, with every default. */
final class HvEcho {
  private HvEcho() {}

  /** Takes the protocol, and for "tls" the key store. */
  static void main(String[] args) throws Exception {
    var server = TcpServer.on(EventLoop.start("hv"));
    var echo =
        switch (args[0]) {
          case "bytes" -> server.handler(TcpConnection::send);
          case "lines" -> server.framing(Framing.lines()).handler(TcpConnection::sendFrame);
          case "length" ->
              server.framing(Framing.lengthPrefix(4)).handler(TcpConnection::sendFrame);
          case "worker" ->
              server.handler(
                  (connection, in) -> Worker.echo(in.readBytes(), connection::send, () -> {}));
          case "tls" ->
              server
                  .tls(Tls.server(SelfSigned.context(Path.of(args[1]))))
                  .handler(TcpConnection::send);
          default -> throw new IllegalArgumentException("no protocol is called " + args[0]);
        };
    Child.serve(echo.listen("127.0.0.1", 0).port());
  }
}
