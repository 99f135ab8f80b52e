package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.bench.load.Dialogue;
import java.io.BufferedInputStream;
import java.util.function.Supplier;

/**
 * A request as it goes on the wire, and the body that must come back.
 *
 * @param body made when it is needed, since it may be large
 */
record Call(String request, Supplier<String> body, boolean chunked) {
  static final Call PLAINTEXT = get(Plaintext.PATH, "", Plaintext.TEXT);

  /** A GET with Host, and any more headers, each of which ends in a line feed. */
  static Call get(String target, String headers, String body) {
    return new Call(head("GET", target, headers), () -> body, false);
  }

  static String head(String method, String target, String headers) {
    return (method + " " + target + " HTTP/1.1\nHost: localhost\n" + headers + "\n")
        .replace("\n", "\r\n");
  }

  /** For a load that checks every reply. With one in flight, no buffer can read into the next. */
  Dialogue over(Dialogue.Dialer dialer) {
    return new Dialogue(
        dialer,
        request.getBytes(ISO_8859_1),
        in -> Replies.check(new BufferedInputStream(in), body.get(), chunked));
  }
}
