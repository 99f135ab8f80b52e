package io.hv.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("drivers")
class WebServerIT {
  private static final HttpClient client = HttpClient.newHttpClient();
  private static Child server;
  private static int port;

  private final String driver;

  WebServerIT(String driver) {
    this.driver = driver;
  }

  static List<String> drivers() {
    return OS.LINUX.isCurrentOs() ? List.of("epoll", "nio") : List.of("nio");
  }

  @BeforeParameterizedClassInvocation
  static void startServer(String driver) throws IOException {
    server = webserver(driver, "--port=0");
    port = portOf(server);
  }

  @AfterParameterizedClassInvocation
  static void stopServer() throws IOException {
    server.close();
  }

  @AfterAll
  static void closeClient() {
    client.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /             | 200 | text/html  | <h1>hv is running</h1>
          /hello        | 200 | text/plain | Hello from hv!
          /plaintext    | 200 | text/plain | Hello, World!
          /delay?ms=0   | 200 | text/plain | Waited 0 ms.
          /delay        | 200 | text/plain | Waited 250 ms.
          /delay?ms=-1  | 400 | text/plain | from 0 to 30000
          /delay?ms=1e9 | 400 | text/plain | from 0 to 30000
          /inspect      | 200 | text/html  | <h1>hv inspector</h1>
          /nowhere      | 404 | text/plain | ''
          """)
  void answersEachRoute(String path, int status, String type, String text) throws Exception {
    HttpResponse<String> response = get(path);

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith(type);
    assertThat(response.body()).contains(text);
  }

  @Test
  void echoReturnsTheBody() throws Exception {
    byte[] body = new byte[1 << 20];
    new Random(1).nextBytes(body);
    HttpRequest post = request("/echo").POST(BodyPublishers.ofByteArray(body)).build();

    assertThat(client.send(post, BodyHandlers.ofByteArray()).body()).isEqualTo(body);
  }

  @Test
  void clockKeepsTicking() throws Exception {
    try (Stream<String> lines =
        client.send(request("/clock").build(), BodyHandlers.ofLines()).body()) {
      assertThat(lines.filter(line -> line.startsWith("data:")).limit(2))
          .hasSize(2)
          .doesNotHaveDuplicates()
          .allMatch(line -> line.matches("data: ?[-\\d]{10} [:\\d]{8}\\.\\d{6}"));
    }
  }

  @Test
  void delayIsNeverShort() throws Exception {
    long start = System.nanoTime();
    assertThat(get("/delay?ms=300").body()).isEqualTo("Waited 300 ms.\n");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(300));
  }

  @Test
  void timersShowInALogWithNoJvmWarning() throws Exception {
    server.awaitOutput("(?s)(runEvery: heartbeat at [-\\d]{10} [:\\d]{8}\\.\\d{6} UTC.*){2}");
    server.awaitOutput("runAt: the flash sale is open");

    assertThat(get("/sale").body()).isEqualTo("The sale is open!\n");
    assertThat(server.out()).containsOnlyOnce("runAfter: try curl http://127.0.0.1:" + port);
    // The JVM's own log goes to standard output. hv may warn of a stall if the machine is busy.
    assertThat(server.out()).doesNotContain("[warning]", "[error]", " ERROR ");
    assertThat(server.err()).isEmpty();
  }

  @Test
  void sigtermFinishesARequestInFlight() throws Exception {
    try (Child hv = webserver(driver, "--port=0", "--threads=1");
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), portOf(hv))) {
      var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      String head =
          "POST /echo HTTP/1.1\r\nHost: hv\r\nContent-Length: 4\r\nExpect: 100-continue\r\n\r\n";
      socket.getOutputStream().write(head.getBytes(US_ASCII));
      assertThat(in.readLine()).isEqualTo("HTTP/1.1 100 Continue");

      hv.terminate();
      hv.awaitOutput("stopping");
      socket.getOutputStream().write("late".getBytes(US_ASCII));
      socket.shutdownOutput();

      assertThat(in.lines()).contains("HTTP/1.1 200 OK").endsWith("late");
      assertThat(hv.awaitExit()).isEqualTo(128 + 15);
      assertThat(hv.out()).contains("stopped");
      assertThat(hv.err()).isEmpty();
    }
  }

  @Test
  void aPortInUseCostsOneLine() throws Exception {
    try (Child hv = webserver(driver, "--port=" + port)) {
      assertThat(hv.awaitFailure(1))
          .startsWith("hv webserver: ")
          .contains("127.0.0.1:" + port)
          .containsIgnoringCase("in use");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--port=http, is not an int",
    "--port=70000, --port 70000 is not in 0-65535",
    "--threads=0, --threads 0 is not in 1-1024",
    "--prot=80, Unknown option"
  })
  void aBadOptionCostsOneLine(String option, String cause) throws Exception {
    try (Child hv = webserver(driver, option)) {
      assertThat(hv.awaitFailure(2)).startsWith("hv webserver: ").contains(cause);
    }
  }

  @Test
  void aSignalBeforeLoggingHasStartedStillStopsItInOrder() throws Exception {
    InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
    int free;
    try (ServerSocket probe = new ServerSocket(0, 1, loopback)) {
      free = probe.getLocalPort();
    }
    try (Child hv = webserver(driver, "--port=" + free)) {
      await()
          .pollInterval(Duration.ofMillis(2))
          .atMost(Duration.ofMinutes(1))
          .ignoreException(ConnectException.class)
          .untilAsserted(() -> new Socket(loopback, free).close());
      hv.terminate();

      hv.awaitExit();
      assertThat(hv.err()).isEmpty();
      assertThat(hv.out()).contains("stopped");
    }
  }

  @Test
  void anUnknownDriverCostsOneLine() throws Exception {
    try (Child hv = webserver("kqueue", "--port=0")) {
      assertThat(hv.awaitFailure(2)).contains("-Dhv.driver=kqueue", "epoll or nio");
    }
  }

  @Test
  void namesItsDriver() throws IOException {
    assertThat(server.awaitOutput("\\((\\w+) loops: ").group(1)).isEqualTo(driver);
  }

  private static Child webserver(String driver, String... options) throws IOException {
    return Child.hv(
        List.of("-Dhv.driver=" + driver),
        Stream.concat(Stream.of("webserver"), Stream.of(options)).toList());
  }

  private static int portOf(Child hv) throws IOException {
    return Integer.parseInt(hv.awaitOutput("listening on http://127.0.0.1:(\\d+)/").group(1));
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
  }

  private static HttpResponse<String> get(String path) throws Exception {
    return client.send(request(path).build(), BodyHandlers.ofString());
  }
}
