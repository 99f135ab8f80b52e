package io.hv.http;

import static io.hv.http.MultipartTest.END;
import static io.hv.http.MultipartTest.part;
import static io.hv.http.RawClient.head;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Multipart forms that stream in from a socket. */
class UploadTest extends ServerFixture {
  @TempDir Path folder;

  UploadTest() {
    routes
        .streaming("POST", "/loop", 9_000_000, this::saveOnTheLoop)
        .streaming("POST", "/blocking", 9_000_000, Handler.blocking(this::saveBlocking));
  }

  private Reply saveOnTheLoop(Request request) {
    return Reply.later(
        Multipart.of(request)
            .forEach(part -> part.body().saveTo(target(part)))
            .thenApply(_ -> Response.text("saved")));
  }

  private Reply saveBlocking(Request request) throws IOException {
    Multipart form = Multipart.of(request);
    for (Optional<Part> part = form.next().join(); part.isPresent(); part = form.next().join()) {
      Files.copy(part.get().body().inputStream(), target(part.get()));
    }
    return Response.text("saved");
  }

  private Path target(Part part) {
    return folder.resolve(part.filename().orElseThrow(() -> new HttpException(422, "no file")));
  }

  private static String post(String path, String body, int missing) {
    String length = "Content-Length: " + (body.length() + missing);
    return head("POST " + path, "Content-Type: " + MultipartTest.TYPE, length) + body;
  }

  @ParameterizedTest
  @ValueSource(strings = {"/loop", "/blocking"})
  void filesAreSavedAndTheConnectionGoesOn(String path) throws IOException {
    String large = "0123456789\r\n--xy".repeat(200_000);
    String body = part("name=f; filename=a", large) + part("name=f; filename=b", "") + END;
    RawClient client = send(post(path, body, 0) + head("GET /hello"));

    assertThat(client.readResponse()).isEqualTo("200 saved");
    assertThat(client.readResponse()).isEqualTo("200 hello");
    assertThat(Files.readString(folder.resolve("a"))).isEqualTo(large);
    assertThat(folder.resolve("b")).isEmptyFile();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/loop", "/blocking"})
  void refusalHalfwayIsAnsweredAndEndsTheConnection(String path) throws IOException {
    RawClient client = send(post(path, part("name=f", "text"), 1_000_000));

    assertThat(client.readToEnd())
        .startsWith("HTTP/1.1 422")
        .contains("Connection: close")
        .endsWith("no file\n");
  }

  @Test
  void formWithoutItsEndIsA400WhicheverWayItIsRead() throws IOException {
    String body = part("name=f; filename=a", "text");

    assertThat(send(post("/loop", body, 0)).readResponse()).startsWith("400 the form ends");
    assertThat(folder).isEmptyDirectory();
    assertThat(send(post("/blocking", body, 0)).readResponse()).startsWith("400 the form ends");
  }
}
