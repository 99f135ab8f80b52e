package io.hv.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CharsetTest {
  @ParameterizedTest
  @CsvSource({
    "text/plain, UTF-8",
    "text/plain; charset=ISO-8859-1, ISO-8859-1",
    "text/plain;CHARSET=\"latin1\", ISO-8859-1",
    "application/json; charset=utf-16, UTF-16",
    "text/plain; charset=us-ascii, UTF-8",
    "text/plain; charset=no such thing, UTF-8"
  })
  void textIsReadByItsDeclaredCharset(String type, Charset actual) {
    byte[] bytes = "café".getBytes(actual);

    assertThat(Response.bytes(type, bytes).text()).isEqualTo("café");
    assertThat(Request.post("/", type, Body.of(bytes)).text()).isEqualTo("café");
  }

  @Test
  void escapesOfAFormFollowItsCharsetAndThoseOfTheQueryDoNot() {
    String type = "application/x-www-form-urlencoded; charset=ISO-8859-1";
    Request request = Request.post("/?q=%C3%A9", type, Body.of("%E9=caf%E9+noir"));

    assertThat(request.form("é")).contains("café noir");
    assertThat(request.formParams()).containsOnlyKeys("é");
    assertThat(request.query("q")).contains("é");
  }

  @Test
  void multipartFieldHasItsOwnCharset() {
    String form =
        """
        --b\r
        Content-Disposition: form-data; name="a"\r
        Content-Type: text/plain; charset=ISO-8859-1\r
        \r
        café\r
        --b--\
        """;
    Body body = Body.of(form.getBytes(ISO_8859_1));

    assertThat(Request.post("/", "multipart/form-data; boundary=b", body).form("a"))
        .contains("café");
  }
}
