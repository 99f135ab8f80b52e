package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.hv.http.Body;
import io.hv.http.HttpException;
import io.hv.http.Multipart;
import io.hv.http.Part;
import io.hv.http.Request;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.SubmissionPublisher;

/**
 * A form gives the same parts in memory and streamed in any split, and any file comes back out of
 * one. The input's first line is the parameters of its Content-Type.
 */
final class MultipartTarget implements Target {
  private static final String FIELD = "Content-Disposition: form-data; name=a";

  @Override
  public List<String> seeds() {
    return List.of(
        "boundary=b\n«--b\r\n" + FIELD + "\r\n\r\n1\r\n»--b--\r\n",
        "«a=\"\\\";\"; »boundary=\"b b\"\n--b b \r\n" + FIELD + "\r\n\r\n--b b--",
        "boundary=bbbb\n--bbbb\r\n" + FIELD + "\r\n\r\n«\r\n--bbb»\r\n--bbbb--",
        "boundary=b\n«before\r\n-»\r\n--b\r\n"
            + FIELD
            + "; filename=\"C:\\\303\251;%22.txt\"\r\nContent-Type: a/b\r\n\r\n\r\r\n--b--after",
        "boundary=-\n---\r\n" + FIELD + "«; x»; filename*=utf-8''..%2F%0A\r\n\r\n\r\n-----");
  }

  @Override
  public void check(byte[] input) {
    String text = new String(input, ISO_8859_1);
    int lineEnd = text.indexOf('\n');
    String parameters = text.substring(0, Math.max(0, lineEnd)).replaceAll("\\p{Cntrl}", "");
    Request request = form(parameters, text.substring(lineEnd + 1));
    List<String> streamed = Split.sameForAll(request.bytes(), split -> stream(request, split));
    try {
      assertEquals(
          streamed, request.parts().stream().map(part -> describe(part, part.body())).toList());
    } catch (HttpException refusal) {
      assertEquals(streamed.getLast(), refusal.getMessage());
    }

    if (!("\r\n" + text).contains("\r\n--b")) {
      Request upload = form("boundary=b", "--b\r\n" + FIELD + "\r\n\r\n" + text + "\r\n--b--");
      assertArrayEquals(input, upload.part("a").orElseThrow().body().bytes());
    }
  }

  private static Request form(String parameters, String body) {
    return Request.post(
        "/", "multipart/form-data; " + parameters, Body.of(body.getBytes(ISO_8859_1)));
  }

  /** Returns the parts, and after them the refusal if there was one. */
  private static List<String> stream(Request request, Split split) {
    List<String> outcome = new ArrayList<>();
    SubmissionPublisher<ByteBuffer> pieces = new SubmissionPublisher<>(Runnable::run, 1 << 20);
    try {
      CompletableFuture<Void> done =
          Multipart.of(request.withBody(Body.stream(pieces)))
              .forEach(
                  part ->
                      part.body()
                          .collect(1 << 24)
                          .thenAccept(body -> outcome.add(describe(part, body))));
      split.forEach(piece -> pieces.submit(ByteBuffer.wrap(piece)));
      pieces.close();
      assertTrue(done.isDone(), "the form is stuck");
      if (done.isCompletedExceptionally()) {
        outcome.add(assertInstanceOf(HttpException.class, done.exceptionNow()).getMessage());
      }
    } catch (HttpException badType) {
      outcome.add(badType.getMessage());
    }
    return outcome;
  }

  private static String describe(Part part, Body body) {
    String filename = part.filename().orElse("none");
    assertFalse(filename.matches("(?s)\\.{0,2}|.*[/\\\\\\p{Cntrl}].*"), filename);
    return String.join(
        "|",
        part.name(),
        filename,
        part.headers().toString(),
        new String(body.bytes(), ISO_8859_1));
  }
}
