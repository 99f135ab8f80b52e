package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RepliesTest {
  private static final String GOOD =
      "HTTP/1.1 200 OK\r\ndate: now\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\nhi";

  @Test
  void wholeReplyPassesAndGivesItsLength() throws IOException {
    assertThat(check(GOOD + GOOD)).isEqualTo(GOOD.length());
  }

  @Test
  void serverThatDoesLessIsRefused() {
    assertThatThrownBy(() -> check(GOOD.replace("200", "404"))).hasMessageContaining("lacks");
    assertThatThrownBy(() -> check(GOOD.replace("date: now\r\n", "")))
        .hasMessageContaining("lacks 'date:'");
    assertThatThrownBy(() -> check(GOOD.replace("hi", "ho"))).hasMessageContaining("'ho'");
    assertThatThrownBy(() -> check("HTTP/1.1 200")).hasMessageContaining("ends early");
  }

  @Test
  void chunkedReplyIsJoinedAndCountedWithItsFraming() throws IOException {
    String reply =
        GOOD.replace("Content-Length: 2", "Transfer-Encoding: chunked")
            .replace("hi", "1\r\nh\r\n1\r\ni\r\n0\r\n\r\n");
    var twice = new ByteArrayInputStream(reply.repeat(2).getBytes(US_ASCII));

    assertThat(Replies.check(twice, "hi", true)).isEqualTo(reply.length());
    assertThatThrownBy(() -> Replies.check(twice, "ho", true)).hasMessageContaining("'hi'");
    assertThatThrownBy(() -> check(reply)).hasMessageContaining("lacks 'content-length: 2'");
  }

  private static int check(String reply) throws IOException {
    return Replies.check(new ByteArrayInputStream(reply.getBytes(US_ASCII)), "hi", false);
  }
}
