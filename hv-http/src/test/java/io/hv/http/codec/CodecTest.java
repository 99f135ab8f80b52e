package io.hv.http.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@SuppressWarnings("StringConcatToTextBlock") // Each line end is to be seen as it is.
class CodecTest {
  private static final String GET = "GET / HTTP/1.1\r\nHost: a\r\n";
  private static final String CHUNKED = GET + "Transfer-Encoding: chunked\r\n\r\n";
  private static final String REQUESTS =
      "\r\nGET /a?b={c} HTTP/1.1\r\nhOST:a:80\r\nX: \t one\ttwo \r\nEmpty:\r\n\r\n"
          + "POST /\u00c3\u00a9 HTTP/1.0\r\nContent-Length: 05\r\n\r\nhello\r\n"
          + "PROPFIND http://b/ HTTP/1.1\r\nHost: [::1]\r\nTransfer-Encoding: Chunked\r\n\r\n"
          + "2 ;x=\"y\"\r\nab\r\n0A\r\n0123456789\r\n0\r\nSum: 1\r\n\r\n";
  private static final String RESPONSES =
      "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 304\r\nContent-Length: 9\r\n\r\n"
          + "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n"
          + "HTTP/1.0 404 Not Found\r\n\r\nto the end";

  @Test
  void pipelinedRequestsComeOutInOrder() {
    assertThat(String.join("|", Feed.requests(REQUESTS)))
        .isEqualTo(
            "GET /a?b={c}|hOST=a:80|X=one\ttwo|Empty=|[]"
                + "|POST /%C3%A9|Content-Length=05|[hello]"
                + "|PROPFIND http://b/|Host=[::1]|Transfer-Encoding=Chunked|[ab0123456789]");
  }

  @Test
  void responsesAreFramedByStatusChunksOrClose() {
    assertThat(String.join("|", Feed.responses(RESPONSES, RESPONSES::length)))
        .isEqualTo(
            "100|[]|304|Content-Length=9|[]|200|Transfer-Encoding=chunked|[a]|404|[to the end]");
  }

  @Test
  void anySplitOfGoodOrDamagedInputGivesTheSameEvents() {
    for (int seed = 0; seed < 4000; seed++) {
      Random random = new Random(seed);
      int longest = 1 + random.nextInt(40);
      String requests = damage(REQUESTS, random);
      String responses = damage(RESPONSES, random);

      assertThat(Feed.requests(requests, () -> 1 + random.nextInt(longest)))
          .as("seed %d", seed)
          .isEqualTo(Feed.requests(requests));
      assertThat(Feed.responses(responses, () -> 1 + random.nextInt(longest)))
          .as("seed %d", seed)
          .isEqualTo(Feed.responses(responses, responses::length));
    }
  }

  private static String damage(String text, Random random) {
    StringBuilder damaged = new StringBuilder(text);
    for (int faults = random.nextInt(3); faults > 0; faults--) {
      int at = random.nextInt(damaged.length());
      char c = random.nextBoolean() ? "\r\n :;0".charAt(at % 6) : (char) random.nextInt(256);
      int copies = random.nextInt(10) == 0 ? random.nextInt(300) : random.nextInt(2);
      damaged.replace(at, at + random.nextInt(2), String.valueOf(c).repeat(copies));
    }
    return damaged.toString();
  }

  static List<Arguments> faults() {
    return List.of(
        arguments(GET + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "together"),
        arguments(GET + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400, "both 1 and 2"),
        arguments(GET + "Content-Length: +1\r\n\r\n", 400, "\"+1\" is not a number"),
        arguments(GET + "Content-Length:\r\n\r\n", 400, "not a number"),
        arguments(GET + "Content-Length: 18446744073709551617\r\n\r\n", 400, "not a number"),
        arguments(GET + "Content-Length: 5\r\n\r\nab", 400, "after 2 of its 5 bytes"),
        arguments("GET / HTTP/1.1\r\n\r\n", 400, "needs a Host"),
        arguments(GET + "Host: a\r\n\r\n", 400, "more than one Host"),
        arguments("GET / HTTP/1.1\r\nHost: a/b\r\n\r\n", 400, "not a host"),
        arguments(GET + "X : y\r\n\r\n", 400, "space before its colon"),
        arguments(GET + "X: y\r\n z\r\n\r\n", 400, "starts with a space"),
        arguments(GET + ": y\r\n\r\n", 400, "Name: value"),
        arguments(GET + "X\r\n\r\n", 400, "Name: value"),
        arguments(GET + "X: y\n\r\n", 400, "bare LF"),
        arguments("GET / HTTP/1.1\n", 400, "bare LF"),
        arguments(GET + "X: y\rz\r\n\r\n", 400, "CR with no LF"),
        arguments(GET + "X: \0\r\n\r\n", 400, "\"X: \\x00\" has a control character"),
        arguments("GET /a b HTTP/1.1\r\n", 400, "%20"),
        arguments("GET /\r\n", 400, "GET /path HTTP/1.1"),
        arguments("GET a HTTP/1.1\r\n", 400, "neither"),
        arguments("GET * HTTP/1.1\r\n", 400, "neither"),
        arguments("GET / http/1.1\r\n", 400, "version"),
        arguments("PRI * HTTP/2.0\r\n", 505, "use HTTP/1.1"),
        arguments("CONNECT a:1 HTTP/1.1\r\n", 501, "CONNECT"),
        arguments(GET + "Expect: more\r\n\r\n", 417, "100-continue"),
        arguments(GET + "Transfer-Encoding: gzip, chunked\r\n\r\n", 501, "chunked alone"),
        arguments(GET + "Transfer-Encoding: chunked, gzip\r\n\r\n", 400, "chunked alone"),
        arguments(GET + "Transfer-Encoding: chunked, chunked\r\n\r\n", 400, "chunked alone"),
        arguments(GET + "Transfer-Encoding:\r\n\r\n", 400, "chunked alone"),
        arguments("GET / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "HTTP/1.0"),
        arguments("GET /" + "a".repeat(87) + " HTTP/1.1\r\n", 414, "100 bytes"),
        arguments(GET + "X: " + "a".repeat(269) + "\r\n\r\n", 431, "300 bytes"),
        arguments(CHUNKED + "-1\r\n", 400, "hexadecimal"),
        arguments(CHUNKED + "0x1\r\n", 400, "after its size"),
        arguments(CHUNKED + "1\na\r\n", 400, "after its size"),
        arguments(CHUNKED + "1;a\nb\r\n", 400, "control character"),
        arguments(CHUNKED + "1;" + "a".repeat(5000), 400, "4096"),
        arguments(CHUNKED + "8000000000000000\r\n", 400, "63 bits"),
        arguments(CHUNKED + "1\r\nab\r\n", 400, "no CR LF"),
        arguments(CHUNKED + "1\r\na\r\n", 400, "before its last chunk"),
        arguments(CHUNKED + "0\r\nX : y\r\n\r\n", 400, "space before its colon"),
        arguments(CHUNKED + "0\r\n" + "X: y\r\n".repeat(20), 431, "trailers"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void faultGetsItsStatusAndNamesItsCause(String input, int status, String cause) {
    assertThat(Feed.requests(input).getLast()).startsWith(status + " ").contains(cause);
    assertThat(Feed.requests(input, () -> 1)).isEqualTo(Feed.requests(input));
  }

  @Test
  void headsThatExactlyReachTheLimitsAreRead() {
    assertThat(Feed.requests("GET /" + "a".repeat(86) + " HTTP/1.0\r\n\r\n")).endsWith("[]");
    assertThat(Feed.requests(GET + "X: " + "a".repeat(268) + "\r\n\r\n")).endsWith("[]");
  }

  @Test
  void bytesThatHaveBeenScannedAreNotScannedAgain() {
    byte[] bytes = (GET + "X: " + "a".repeat(1000) + "\r\n\r\n").getBytes(ISO_8859_1);
    HeadParser parser = HeadParser.forRequests(100, 2000);
    for (int to = 1; to < bytes.length; to++) {
      assertThat(parser.parse(bytes, 0, to)).isNull();
      if (to > 100 && to < 1000) {
        bytes[to - 1] = 0; // A second look would be an error.
      }
    }

    assertThat(parser.parse(bytes, 0, bytes.length).sizeBytes()).isEqualTo(bytes.length);
  }

  @Test
  void searchesByWordAgreeWithTheDefinitionForEveryByteAndPlace() {
    for (int c = 0; c < 256; c++) {
      for (int at = 0; at < 19; at++) {
        byte[] bytes = new byte[19];
        Arrays.fill(bytes, (byte) '~');
        bytes[at] = (byte) c;

        assertThat(Syntax.findControl(bytes, 0, 19)).isEqualTo(c < 32 || c == 127 ? at : 19);
        assertThat(Syntax.findInvisible(bytes, 0, 19)).isEqualTo(c <= 32 || c >= 127 ? at : 19);
      }
    }
  }

  @Test
  void datesHaveTwoDigitsForTheDay() {
    assertThat(HttpDate.format(Instant.parse("2027-01-04T09:00:07Z")))
        .isEqualTo("Mon, 04 Jan 2027 09:00:07 GMT");
    assertThat(HttpDate.format(Instant.parse("2027-09-14T19:40:57Z")))
        .isEqualTo("Tue, 14 Sep 2027 19:40:57 GMT");
  }
}
