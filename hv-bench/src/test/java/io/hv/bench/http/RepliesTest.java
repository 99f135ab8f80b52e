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

  private static int check(String reply) throws IOException {
    return Replies.check(new ByteArrayInputStream(reply.getBytes(US_ASCII)), "hi");
  }
}
