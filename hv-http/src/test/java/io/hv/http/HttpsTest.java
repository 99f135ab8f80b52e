package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.net.Tls;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest extends ServerFixture {
  private static final String PASSWORD = "secret";

  @TempDir static Path folder;
  private static Tls tls;
  private static SSLContext trusting;

  HttpsTest() {
    routes.get("/secure", request -> Response.text("" + request.isSecure()));
  }

  @BeforeAll
  static void makeACertificate() throws Exception {
    Path store = folder.resolve("server.p12");
    String options = "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass ";
    List<String> command = new ArrayList<>(List.of((options + PASSWORD).split(" ")));
    command.addFirst(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-keystore", store.toString()));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    tls = Tls.serverFromPkcs12(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()));
    trusting = SSLContext.getInstance("TLS");
    trusting.init(null, trust.getTrustManagers(), null);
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
