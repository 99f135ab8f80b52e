package io.hv.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The serve command, as a process. */
class ServeIT {
  private static final String PASSWORD = "secret";

  @TempDir Path site;
  @TempDir Path secrets;

  private static HttpResponse<String> get(HttpClient client, Child server, String path)
      throws Exception {
    URI uri = URI.create(server.awaitOutput("listening on (\\S+)/ ").group(1) + path);
    return client.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString());
  }

  @Test
  void servesListsAndLogs() throws Exception {
    Files.writeString(site.resolve("a.txt"), "hello");
    try (Child server = Child.hv("serve", "--port", "0", "--list", site.toString());
        HttpClient client = HttpClient.newHttpClient()) {
      assertThat(get(client, server, "/a.txt").body()).isEqualTo("hello");
      assertThat(get(client, server, "/").body()).contains("a.txt");

      server.awaitOutput("\"GET /a.txt HTTP/1.1\" 200 5 ");
      server.terminate();
      server.awaitOutput("stopped");
      assertThat(server.err()).isEmpty();
    }
  }

  @Test
  void servesAndListsNamesInAnyScriptWithNoLocale() throws Exception {
    Files.createDirectory(Path.of(URI.create(site.toUri() + "%C3%A9")));
    Files.writeString(Path.of(URI.create(site.toUri() + "%C3%A9/%E6%96%87.txt")), "hello");
    ProcessBuilder command =
        Child.command(List.of(), List.of("serve", "--port=0", "--list", site.toString()));
    command.environment().put("LC_ALL", "C");
    try (Child server = new Child(command);
        HttpClient client = HttpClient.newHttpClient()) {
      assertThat(get(client, server, "/%C3%A9/%E6%96%87.txt").body()).isEqualTo("hello");
      assertThat(get(client, server, "/").body()).contains(">é/<");
      assertThat(get(client, server, "/%C3%A9/").body()).contains(">文.txt<");
      assertThat(get(client, server, "/%C3%A9%00").statusCode()).isEqualTo(404);
    }
  }

  @Test
  void servesHttpsButNeverItsOwnKey() throws Exception {
    Files.writeString(site.resolve("index.html"), "home");
    KeyStore store = newStore();
    String cert = pem("CERTIFICATE", store.getCertificate("mykey").getEncoded());
    String key = pem("PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);

    try (Child server = Child.hv("serve", "--port=0", "--cert", cert, "--key", key, "" + site);
        Child exposed = Child.hv("serve", "--port=0", "--cert", cert, "--key", key, "" + secrets);
        HttpClient client = HttpClient.newBuilder().sslContext(context).build()) {
      HttpResponse<String> home = get(client, server, "/");

      assertThat(home.body()).isEqualTo("home");
      assertThat(home.sslSession()).isPresent();
      assertThat(exposed.awaitFailure(2)).contains(key, "would be served");
    }
  }

  @Test
  void missingFolderIsOneLine() throws Exception {
    try (Child server = Child.hv("serve", site.resolve("none").toString())) {
      assertThat(server.awaitFailure(2)).contains("none");
    }
  }

  private KeyStore newStore() throws Exception {
    Path file = secrets.resolve("store.p12");
    Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
    List<String> command = new ArrayList<>(List.of("" + keytool, "-keystore", "" + file));
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-storepass", PASSWORD));
    command.addAll(List.of("-dname", "CN=test", "-ext", "san=ip:127.0.0.1"));
    try (Child child = new Child(new ProcessBuilder(command))) {
      assertThat(child.awaitExit()).isZero();
    }
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  private String pem(String label, byte[] der) throws IOException {
    String body = Base64.getMimeEncoder().encodeToString(der);
    String text = "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    return Files.writeString(secrets.resolve(label), text).toString();
  }
}
