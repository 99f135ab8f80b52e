package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.hv.loop.EventLoop;
import io.hv.net.Tls;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest extends ServerFixture {
  @TempDir static Path folder;
  private final Tls tls = Tls.server(SelfSigned.CONTEXT);
  private final SSLContext trusting = SelfSigned.CONTEXT;

  HttpsTest() {
    routes.get("/secure", request -> Response.text("" + request.isSecure()));
  }

  @Test
  void clientThatPrefersHttp2SettlesOnHttp11AndTheRequestIsSecure() throws IOException {
    builder.tls(tls);
    try (SSLSocket socket =
        (SSLSocket) trusting.getSocketFactory().createSocket("127.0.0.1", server().port())) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {"h2", "http/1.1"});
      socket.setSSLParameters(parameters);

      socket.getOutputStream().write(head("GET /secure", "Connection: close").getBytes(UTF_8));

      assertThat(socket.getInputStream().readAllBytes()).asString().endsWith("\r\n\r\ntrue");
      assertThat(socket.getApplicationProtocol()).isEqualTo("http/1.1");
    }
  }

  @Test
  void buildersOfClientsRefuseTheTlsOfAServer() {
    String message = "a client needs a Tls that was made by Tls.client";
    try (EventLoop loop = EventLoop.start("client")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> io.hv.http.HttpClient.on(loop).tls(tls))
          .withMessage(message);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> WebSocketClient.on(loop).tls(tls))
          .withMessage(message);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ReverseProxy.to("127.0.0.1:1").tls(tls))
        .withMessage(message);
  }

  @Test
  void plainRequestIsNotSecureWhateverItClaims() throws IOException {
    String request = head("GET https://test/secure", "X-Forwarded-Proto: https");

    assertThat(send(request).readResponse()).isEqualTo("200 false");
  }

  @Test
  void jdkClientEchoesABodyAndFetchesARangeOfAFile() throws Exception {
    String text = "0123456789".repeat(30_000);
    Files.writeString(folder.resolve("a.txt"), text);
    routes.files("/files", folder);
    builder.tls(tls);
    URI site = URI.create("https://127.0.0.1:" + server().port());
    var echo = HttpRequest.newBuilder(site.resolve("/echo")).POST(BodyPublishers.ofString(text));
    var range = HttpRequest.newBuilder(site.resolve("/files/a.txt")).header("Range", "bytes=7-");

    try (HttpClient client = HttpClient.newBuilder().sslContext(trusting).build()) {
      assertThat(client.send(echo.build(), BodyHandlers.ofString()).body()).isEqualTo(text);
      assertThat(client.send(range.build(), BodyHandlers.ofString()).body())
          .isEqualTo(text.substring(7));
    }
  }
}
