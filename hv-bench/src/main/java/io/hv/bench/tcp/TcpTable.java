package io.hv.bench.tcp;

import static io.hv.bench.harness.Target.aheadOf;
import static io.hv.bench.harness.Target.atMost;
import static io.hv.bench.harness.Target.times;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Figure;
import io.hv.bench.harness.Heat;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Sizes;
import io.hv.bench.harness.Table;
import io.hv.bench.harness.Target;
import io.hv.bench.load.Dialogue;
import io.hv.bench.load.Idle;
import io.hv.bench.load.PingPong;
import io.hv.bench.load.SelfSigned;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Echo servers. As for HTTP, the load may saturate first, so they are judged by CPU time. */
public final class TcpTable {
  private static final Dialogue.Dialer PLAIN = Dialogue::plain;
  private static final Dialogue.Dialer SECURE = Dialogue::secure;
  private static final Size TINY = new Size("64", "64 B", 64);
  private static final Size SMALL = new Size("1k", "1 KiB", 1 << 10);
  private static final Size LARGE = new Size("16k", "16 KiB", 16 << 10);
  private static final Size HUGE = new Size("1m", "1 MiB", 1 << 20);
  private static final String PAYLOAD = "0123456789abcdef".repeat(2);
  private static final int FRAMES = 256;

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
    return new Table(
        "tcp",
        "TCP, for each message",
        Duration.ofMillis(500),
        List.of(
            Heat.warm(servers("bytes"), echoes),
            frames("lines", "lines", PAYLOAD + "\n"),
            frames(
                "length", "length-prefixed frames", "\0\0\0" + (char) PAYLOAD.length() + PAYLOAD),
            Idle.heat(
                "idle-tcp", "connections", servers("bytes"), echoed(PLAIN, noise(TINY.bytes))),
            Heat.warm(
                List.of(secure("hv", HvEcho.class), secure("netty", NettyEcho.class)),
                List.of(echo("tls", SECURE, TINY, 16), echo("tls", SECURE, LARGE, 16)))));
  }

  /** Sends from another thread, at three sizes. */
  public static Heat sizes() {
    Sizes.Maker<Row> sends =
        (name, work, count) -> {
          Dialogue dialogue = echoed(PLAIN, noise(count * Worker.PIECE_BYTES));
          return row(name, work, new PingPong(dialogue, 16, count), aheadOf("netty"));
        };
    String work = "a send from another thread, in bursts of %,d";
    return Heat.warm(servers("worker"), Sizes.of("sends", work, sends, 1, 100, 1_000));
  }

  private static List<Contender> servers(String protocol) {
    return List.of(
        Contender.server("hv", HvEcho.class, protocol),
        Contender.server("netty", NettyEcho.class, protocol));
  }

  private static Contender secure(String name, Class<?> main) {
    return Contender.server(name, main, "tls", SelfSigned.STORE::get);
  }

  private static Dialogue echoed(Dialogue.Dialer dialer, byte[] message) {
    return Dialogue.exact(dialer, message, message);
  }

  private static Row echo(
      String prefix, Dialogue.Dialer dialer, Size size, int connections, Target... allocation) {
    return row(
        prefix + "-" + size.name + "-x" + connections,
        String.format(
            Locale.US,
            "%s of %s, %,d at a time",
            prefix.equals("tls") ? "TLS echo" : "ping-pong",
            size.text,
            connections),
        new PingPong(echoed(dialer, noise(size.bytes)), connections, 1),
        aheadOf("netty"),
        allocation);
  }

  private static Heat frames(String protocol, String kind, String frame) {
    PingPong load =
        new PingPong(echoed(PLAIN, frame.repeat(FRAMES).getBytes(US_ASCII)), 16, FRAMES);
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

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new SplittableRandom(1).nextBytes(bytes);
    return bytes;
  }

  private record Size(String name, String text, int bytes) {}
}
