package io.hv.http;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.net.Tls;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;

/** https and wss, on the simulated network. */
class SecureClientTest extends CallerFixture {
  private final Tls trusting = Tls.client(SelfSigned.CONTEXT);
  private final Tls identity = Tls.server(SelfSigned.CONTEXT);

  SecureClientTest() {
    client = HttpClient.on(user).tls(trusting).build();
  }

  private void serveSecurely() {
    Router routes =
        new Router()
            .get("/", request -> Response.text("secure: " + request.isSecure()))
            .get("/down", _ -> Response.redirect("http://api/"))
            .get("/ws", request -> WebSocket.accept(request, WebSocket::send));
    HttpServer.on(api).tls(identity).routes(routes).listen("api", 443);
  }

  @Test
  void aRedirectIsFollowedUpToHttpsButNotDown() {
    serveSecurely();
    serve(new Router().get("/", _ -> Response.redirect("https://api/")));

    assertThat(get("http://api/").text()).isEqualTo("secure: true");
    assertThat(get("https://api/down").status()).isEqualTo(302);
  }

  @Test
  void theNameAndTheChainAreChecked() {
    serveSecurely();
    sim.network().alias("other", "api");
    assertThat(failureOf(start("https://other/"))).hasCauseInstanceOf(SSLHandshakeException.class);

    client = HttpClient.on(user).build();
    assertThat(failureOf(start("https://api/"))).hasCauseInstanceOf(SSLHandshakeException.class);
    var socket = WebSocketClient.on(user).listener(new Heard()).connectOnce("wss://api/ws");
    assertThat(failureOf(socket)).hasCauseInstanceOf(SSLHandshakeException.class);
  }

  @Test
  void aBodyThatEndsAtTheCloseIsWholeOnlyWithCloseNotify() {
    String reply = "HTTP/1.1 200 OK\r\n\r\nall";
    new ScriptedServer(TcpServer.on(api).tls(identity), "api", 443)
        .saysAndCloses(reply)
        .says(reply);
    assertThat(get("https://api/").text()).isEqualTo("all");

    List<TcpConnection> relayed = new ArrayList<>();
    TcpServer.on(api)
        .handler(
            (near, _) -> {
              near.pauseReading();
              relayed.add(near);
              TcpClient.on(api).connectOnce("api", 443).thenAccept(near::relayWith);
            })
        .listen("api", 444);
    var answer = start("https://api:444/");
    sim.runFor(ofSeconds(1));
    relayed.getFirst().shutdownOutput();

    assertThat(failureOf(answer)).hasMessageContainingAll("reading the body", "close_notify");
  }

  @Test
  void aProxyCanHaveTlsOnBothSidesAndPassesWss() {
    serveSecurely();
    Router routes = new Router().notFound(ReverseProxy.to("https://api").tls(trusting).build());
    HttpServer.on(api).tls(identity).routes(routes).listen("api", 444);
    Heard heard = new Heard();

    assertThat(get("https://api:444/").text()).isEqualTo("secure: true");
    sim.await(
            WebSocketClient.on(user).tls(trusting).listener(heard).connectOnce("wss://api:444/ws"))
        .send("hello");
    sim.runFor(ofSeconds(1));
    assertThat(heard.events).containsExactly("hello");
  }
}
