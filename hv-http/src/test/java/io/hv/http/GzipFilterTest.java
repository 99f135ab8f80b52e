package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GzipFilterTest extends ServerFixture {
  private static final String ACCEPT = "Accept-Encoding: gzip";
  private static final String TEXT = "0123456789".repeat(200);

  private final Tap tap = new Tap();
  @TempDir Path folder;

  GzipFilterTest() {
    routes
        .filter(Filter.gzip())
        .get("/text", _ -> Response.text(TEXT))
        .get("/tap", _ -> Response.stream("text/plain", tap));
  }

  private static String unzip(String response) throws IOException {
    byte[] body = response.substring(response.indexOf("\r\n\r\n") + 4).getBytes(ISO_8859_1);
    return new String(new GZIPInputStream(new ByteArrayInputStream(body)).readAllBytes(), UTF_8);
  }

  private InputStream open(String path) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + server().port() + path);
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
    connection.setRequestProperty("Accept-Encoding", "gzip");
    connection.setRequestProperty("Connection", "close");
    return connection.getInputStream();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          br, GZIP ; Q=0.5 | true
          *                | true
          identity         | false
          gzip;q=0.000     | false
          *, gzip;q=0      | false
          *;q=0, gzip      | true
          """)
  void clientChoosesAndCachesAreToldEitherWay(String accepted, boolean zipped) throws IOException {
    String head = send(head("GET /text", "Accept-Encoding: " + accepted)).readHead();

    assertThat(head).contains("Vary: Accept-Encoding");
    assertThat(head.contains("Content-Encoding: gzip")).isEqualTo(zipped);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/memory", "/output", "/files/a.txt"})
  void wholeBodyArrivesBeforeTheClose(String path) throws IOException {
    String large = TEXT.repeat(200);
    Files.writeString(folder.resolve("a.txt"), large);
    routes
        .get("/memory", _ -> Response.json(large))
        .get("/output", _ -> Response.output("text/csv", out -> out.write(large.getBytes(UTF_8))))
        .files("/files", folder);

    assertThat(new GZIPInputStream(open(path))).hasContent(large);
    assertThat(unzip(send("GET " + path + " HTTP/1.0\r\n" + ACCEPT + "\r\n\r\n").readToEnd()))
        .isEqualTo(large);
  }

  @Test
  void smallBodyKeepsALengthWhichHeadAgreesWith() throws IOException {
    String response = send(head("GET /text", ACCEPT, "Connection: close")).readToEnd();

    assertThat(unzip(response)).isEqualTo(TEXT);
    assertThat(response.replaceFirst("Date: .*\r\n", ""))
        .contains("Content-Length")
        .startsWith(send(head("HEAD /text", ACCEPT, "Connection: close")).readHead());
  }

  @Test
  void eachBufferOfAStreamArrivesAtOnceAndAFailureIsNotHidden() throws IOException {
    InputStream raw = open("/tap");
    await().until(() -> tap.requested.get() == 1);
    IOException broken = new IOException("broken");

    tap.send("first");
    assertThat(new GZIPInputStream(raw).readNBytes(5)).asString().isEqualTo("first");
    tap.fail(broken);

    await().until(() -> errors.remove(broken));
  }

  @Test
  void headCancelsTheStream() throws IOException {
    assertThat(send(head("HEAD /tap", ACCEPT)).readHead()).contains("Content-Encoding: gzip");
    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void eachEventArrivesAtOnce() throws IOException {
    routes.get("/events", _ -> Response.events(events -> events.send("tick")));

    try (InputStream in = open("/events")) {
      StringBuilder text = new StringBuilder();
      while (!text.toString().endsWith("tick\n\n")) {
        text.append(Character.toString(in.read()));
      }
      assertThat(text).contains("data:");
    }
  }

  @Test
  void whatWouldGainNothingOrMustNotChangeIsLeftAlone() {
    Request request = Request.get("/").withHeader("Accept-Encoding", "gzip");
    Response text = Response.text(TEXT);
    for (Response response :
        new Response[] {
          Response.text("short"),
          text.withHeader("Content-Type", "image/png"),
          text.withHeader("Content-Encoding", "br"),
          text.withHeader("Cache-Control", "private, no-transform")
        }) {
      Router router = new Router().filter(Filter.gzip()).get("/", _ -> response);

      assertThat(router.handle(request)).isSameAs(response);
    }
  }

  @Test
  void compressedFileHasAWeakTagThatValidatesAndRangesStayPlain() throws IOException {
    Files.writeString(folder.resolve("a.txt"), TEXT);
    routes.files("/", folder);
    String head = send(head("GET /a.txt", ACCEPT)).readHead();
    String tag = head.replaceFirst("(?s).*ETag: (\\S+).*", "$1");

    assertThat(tag).startsWith("W/\"");
    assertThat(head).doesNotContain("Accept-Ranges");
    assertThat(send(head("GET /a.txt", ACCEPT, "If-None-Match: " + tag)).readHead())
        .contains(" 304 ", "ETag: " + tag, "Vary: Accept-Encoding");
    assertThat(send(head("GET /a.txt", ACCEPT, "Range: bytes=10-")).readResponse())
        .isEqualTo("206 " + TEXT.substring(10));
  }

  @Test
  void fileIsCompressedAsItWasOpenedThoughItsNameGoesToAnother() throws IOException {
    String text = TEXT.repeat(100);
    Path report = Files.writeString(folder.resolve("report.txt"), text);
    routes.get(
        "/report",
        _ -> {
          Response response = Response.stream("text/plain", Body.file(report));
          Files.delete(report);
          Files.writeString(report, "x".repeat(text.length()));
          return response;
        });

    try (InputStream in = new GZIPInputStream(open("/report"))) {
      assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(text);
    }
  }
}
