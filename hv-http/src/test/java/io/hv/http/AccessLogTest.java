package io.hv.http;

import static io.hv.http.RawClient.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AccessLogTest extends ServerFixture {
  private final List<String> lines = new CopyOnWriteArrayList<>();

  AccessLogTest() {
    routes.filter(Filter.accessLog(lines::add));
  }

  @Test
  void lineIsInTheCombinedFormatAndTheClientsTextStaysInItsField() throws IOException {
    send(head("GET /hello?q=%0A", "Referer: /from", "User-Agent: a\" 200\t\\é")).readResponse();

    String middle =
        "\"GET /hello?q=%0A HTTP/1.1\" 200 5 \"/from\" \"a\\x22 200\\x09\\x5c\\xc3\\xa9\"";
    assertThat(lines)
        .singleElement()
        .asString()
        .matches(
            "127.0.0.1 - - \\[\\d\\d/[A-Z][a-z]{2}/\\d{4}(:\\d\\d){3} \\+0000] "
                + Pattern.quote(middle)
                + " \\d+\\.\\d{3}");
  }

  @Test
  void refusalsFailuresAndStreamsGetOneLineEach() throws IOException {
    IOException broken = new IOException("broken");
    routes
        .get("/broken", _ -> Reply.failed(broken))
        .get("/stream", _ -> Response.output("a/b", out -> out.write(1)));

    String requests = head("GET /none") + head("GET /broken") + head("HEAD /hello");
    send(requests + head("GET /stream", "Connection: close")).readToEnd();

    assertThat(lines)
        .map(line -> line.split("\"", -1)[2].strip())
        .containsExactly("404 10", "500 0", "200 0", "200 -");
    await().until(() -> errors.remove(broken));
  }
}
