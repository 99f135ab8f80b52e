package io.hv.bench.tcp;

import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.atMost;
import static io.hv.bench.harness.Target.times;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Table;
import io.hv.bench.harness.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import javax.net.SocketFactory;

/** Echo servers. As for HTTP, the load may saturate first, so they are judged by CPU time. */
public final class TcpTable {
  private static final Callable<SocketFactory> PLAIN = SocketFactory::getDefault;
  private static final Callable<SocketFactory> SECURE =
      () -> SelfSigned.context(SelfSigned.store()).getSocketFactory();
  private static final Size TINY = new Size("64", "64 B", 64);
  private static final Size SMALL = new Size("1k", "1 KiB", 1 << 10);
  private static final Size LARGE = new Size("16k", "16 KiB", 16 << 10);
  private static final Size HUGE = new Size("1m", "1 MiB", 1 << 20);
  private static final String PAYLOAD = "0123456789abcdef".repeat(2);
  private static final int FRAMES = 256;
  private static final int IDLE = 9_000;

  private TcpTable() {}

  /** The table; nothing is started yet. */
  public static Table table() {
    Target none = atMost(0);
    List<Row> echoes = new ArrayList<>();
    for (Size size : List.of(TINY, SMALL, LARGE)) {
      for (int connections : List.of(1, 100, 1_000)) {
        echoes.add(echo("echo", PLAIN, size, connections, none));
      }
    }
    echoes.add(echo("echo", PLAIN, HUGE, 1, none));
    echoes.add(echo("echo", PLAIN, HUGE, 100, none));
    Row idle =
        new Row(
            "idle",
            "heap for each of 9,000 idle connections",
            (server, _) -> idleHeap(server),
            new Figure("B", times(2, "netty")));
    return new Table(
        "tcp",
        "TCP, for each message",
        Duration.ofMillis(500),
        List.of(
            Heat.warm(servers("bytes"), echoes),
            frames("lines", "lines", PAYLOAD + "\n"),
            frames(
                "length", "length-prefixed frames", "\0\0\0" + (char) PAYLOAD.length() + PAYLOAD),
            Heat.cold(servers("bytes"), List.of(idle)),
            Heat.warm(
                List.of(secure("hv", HvEcho.class), secure("netty", NettyEcho.class)),
                List.of(echo("tls", SECURE, TINY, 16), echo("tls", SECURE, LARGE, 16)))));
  }

  private static List<Contender> servers(String protocol) {
    return List.of(
        Contender.server("hv", HvEcho.class, protocol),
        Contender.server("netty", NettyEcho.class, protocol));
  }

  private static Contender secure(String name, Class<?> main) {
    return new Contender(
        name,
        flags ->
            Contender.server(name, main, "tls", SelfSigned.store().toString())
                .launcher()
                .start(flags));
  }

  private static Row echo(
      String prefix,
      Callable<SocketFactory> sockets,
      Size size,
      int connections,
      Target... allocation) {
    return row(
        prefix + "-" + size.name + "-x" + connections,
        String.format(
            Locale.US,
            "%s of %s, %,d at a time",
            prefix.equals("tls") ? "TLS echo" : "ping-pong",
            size.text,
            connections),
        new PingPong(sockets, connections, () -> noise(size.bytes), 1),
        aheadOf("netty"),
        allocation);
  }

  private static Heat frames(String protocol, String kind, String frame) {
    PingPong load = new PingPong(PLAIN, 16, () -> frame.repeat(FRAMES).getBytes(US_ASCII), FRAMES);
    String work = FRAMES + " " + kind + " of 32 B in a read, each echoed";
    return Heat.warm(
        servers(protocol), List.of(row("frames-" + protocol, work, load, times(2, "netty"))));
  }

  private static Row row(
      String name, String work, PingPong load, Target speed, Target... allocation) {
    return new Row(
        name,
        work,
        load,
        new Figure("us CPU", speed),
        // With one connection nothing saturates, and elapsed time is the round trip.
        load.connections() == 1 ? new Figure("us elapsed", speed) : new Figure("us elapsed"),
        new Figure("B allocated", allocation));
  }

  /** Each connection has carried a message. The first hundred pay for what is set up only once. */
  private static double[] idleHeap(Entrant server) throws IOException {
    try (Clients clients = new Clients(noise(TINY.bytes))) {
      clients.connect(SocketFactory.getDefault(), server.port(), 100);
      double before = server.liveHeap();
      clients.connect(SocketFactory.getDefault(), server.port(), IDLE);
      return new double[] {(server.liveHeap() - before) / IDLE};
    }
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(1).nextBytes(bytes);
    return bytes;
  }

  private record Size(String name, String text, int bytes) {}
}
