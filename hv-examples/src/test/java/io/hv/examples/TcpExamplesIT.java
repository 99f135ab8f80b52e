package io.hv.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The echo, proxy and kv commands, as processes. */
class TcpExamplesIT {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private static int portOf(Child server) throws IOException {
    return Integer.parseInt(server.awaitOutput("listening on 127.0.0.1:(\\d+)").group(1));
  }

  @Test
  void moreThanItsHeapGoesThroughTheProxyToEchoAndBack() throws Exception {
    byte[] block = new byte[1_000_003];
    new Random(1).nextBytes(block);
    int blocks = 100;
    try (Child echo = Child.hv("echo", "--port", "0");
        Child proxy =
            Child.hv(
                List.of("-Xmx32m"),
                List.of("proxy", "--listen", "0", "--to", "127.0.0.1:" + portOf(echo)));
        Socket socket = new Socket(LOOPBACK, portOf(proxy))) {
      Future<Integer> written = writeThenHalfClose(socket, block, blocks);

      for (int i = 0; i < blocks; i++) {
        assertThat(socket.getInputStream().readNBytes(block.length)).isEqualTo(block);
      }
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
      assertThat(written.get()).isEqualTo(blocks);
      proxy.terminate();
      proxy.awaitOutput("stopped");
      assertThat(proxy.err() + echo.err()).isEmpty();
    }
  }

  private static Future<Integer> writeThenHalfClose(Socket socket, byte[] block, int times) {
    FutureTask<Integer> writing =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < times; i++) {
                socket.getOutputStream().write(block);
              }
              socket.shutdownOutput();
              return times;
            });
    Thread.startVirtualThread(writing);
    return writing;
  }

  @Test
  void outOfDescriptorsEchoWarnsOnceAndThenServesThoseWhoWaited() throws Exception {
    String hv = "target/hv/bin/java -m io.hv.examples/io.hv.examples.Hv";
    String command = "ulimit -n 64 && exec " + hv + " echo --port 0 --threads 1";
    List<Socket> crowd = new ArrayList<>();
    try (Child echo = new Child(new ProcessBuilder("sh", "-c", command))) {
      int port = portOf(echo);
      for (int i = 0; i < 100; i++) {
        crowd.add(new Socket(LOOPBACK, port));
        crowd.getLast().getOutputStream().write(i);
      }
      echo.awaitOutput("keeping new clients waiting");

      for (int i = 0; i < crowd.size(); i++) {
        try (Socket socket = crowd.get(i)) {
          assertThat(socket.getInputStream().read()).isEqualTo(i);
        }
      }
      assertThat(echo.out()).containsOnlyOnce("keeping new clients waiting");
      assertThat(echo.err()).isEmpty();
    }
  }

  @Test
  void theProxyResetsAClientAndSaysWhyWhenItsServerIsDown() throws Exception {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(LOOPBACK, 0));
      String to = "127.0.0.1:" + notListening.getLocalPort();
      try (Child proxy = Child.hv("proxy", "--port", "0", "--to", to)) {
        int port = portOf(proxy);

        assertThatIOException()
            .isThrownBy(
                () -> {
                  try (Socket socket = new Socket(LOOPBACK, port)) {
                    var _ = socket.getInputStream().read();
                  }
                });
        proxy.awaitOutput(to + ".*refused");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"localhost, is not HOST:PORT", "localhost:70000, 70000 is not in 1-65535"})
  void theProxyNamesABadTarget(String to, String cause) throws Exception {
    try (Child proxy = Child.hv("proxy", "--port", "0", "--to", to)) {
      assertThat(proxy.awaitFailure(2)).contains(cause);
    }
  }

  @Test
  void kvAnswersAMillionCommandsThatAreAllWrittenBeforeAnyReplyIsRead() throws Exception {
    int pairs = 500_000;
    try (Child kv = Child.hv("kv", "--port", "0");
        Socket socket = new Socket(LOOPBACK, portOf(kv))) {
      String pair = "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$16\r\n0123456789abcdef\r\nGET k\r\n";

      writeThenHalfClose(socket, pair.repeat(pairs).getBytes(UTF_8), 1).get();

      byte[] expected = "+OK\r\n$16\r\n0123456789abcdef\r\n".repeat(pairs).getBytes(UTF_8);
      assertThat(Arrays.mismatch(socket.getInputStream().readAllBytes(), expected)).isEqualTo(-1);
    }
  }
}
