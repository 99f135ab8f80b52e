package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client and the proxy on real sockets, with the JDK's HttpServer at the far end. */
class JdkServerTest {
  private static final byte[] LARGE = new byte[3_000_000];

  static {
    new Random(1).nextBytes(LARGE);
  }

  private final EventLoopGroup loops = EventLoopGroup.start(2);
  private final Tls trusting = Tls.client(SelfSigned.CONTEXT);
  private final HttpClient client = HttpClient.on(loops).tls(trusting).maxConnections(2).build();
  private com.sun.net.httpserver.HttpServer jdk;

  @AfterEach
  void stop() {
    client.close();
    jdk.stop(0);
    loops.close();
  }

  /** Starts a server that echoes each body, in chunks if there is a query, and returns its URL. */
  private String start(String scheme, boolean proxied) throws IOException {
    InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    if (scheme.equals("https")) {
      HttpsServer secure = HttpsServer.create(address, 0);
      secure.setHttpsConfigurator(new HttpsConfigurator(SelfSigned.CONTEXT));
      jdk = secure;
    } else {
      jdk = com.sun.net.httpserver.HttpServer.create(address, 0);
    }
    jdk.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            boolean chunked = exchange.getRequestURI().getQuery() != null;
            exchange.sendResponseHeaders(200, chunked ? 0 : body.length);
            exchange.getResponseBody().write(body);
          }
        });
    jdk.start();
    String url = scheme + "://127.0.0.1:" + jdk.getAddress().getPort();
    if (!proxied) {
      return url;
    }
    Router routes = new Router().notFound(ReverseProxy.to(url).tls(trusting).build());
    return "http://127.0.0.1:" + HttpServer.on(loops).routes(routes).listen("127.0.0.1", 0).port();
  }

  @ParameterizedTest
  @CsvSource({"http, false", "https, false", "http, true", "https, true"})
  void bodiesOfEveryKindComeBackWhole(String scheme, boolean proxied, @TempDir Path folder)
      throws Exception {
    String url = start(scheme, proxied);
    Path saved = folder.resolve("saved");
    Request chunked =
        Request.post(url + "/?chunked", "a/b", Body.stream(Body.of(LARGE)))
            .withHeader("Expect", "100-continue");

    client.stream(chunked).thenCompose(response -> response.body().saveTo(saved)).get();
    Response again = client.send(Request.post(url, "a/b", Body.file(saved))).get();
    var small =
        IntStream.range(0, 12)
            .mapToObj(n -> client.send(Request.post(url, "a/b", Body.of("" + n))))
            .toList();

    assertThat(Arrays.mismatch(again.bytes(), LARGE)).isEqualTo(-1);
    for (int n = 0; n < small.size(); n++) {
      assertThat(small.get(n).get().text()).isEqualTo("" + n);
    }
  }
}
