package io.hv.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** Any split of a chunked body gives the same data, and any data comes back out of its chunks. */
final class ChunkTarget implements Target {
  private static final String HEAD =
      "PUT / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n";

  @Override
  public List<String> seeds() {
    return List.of(
        "«1\r\na\r\n»0\r\n\r\n",
        "00A \t;name=\"a;b\"\r\n0123456789\r\nb\r\nhello world\r\n000;last\r\n\r\n",
        "1;«e»\r\na\r\n0\r\n\r\n",
        "7fffffffffffffff\r\n«data»",
        "0\r\n«Trailer: 1\r\n»Content-Length: 2\r\n\r\n");
  }

  @Override
  public void check(byte[] input) {
    String data = new String(input, ISO_8859_1);
    byte[] asChunks = request(data);
    Split.sameForAll(asChunks, split -> Messages.requests(split, Target.limit(input, 256)));

    StringBuilder chunks = new StringBuilder();
    for (int from = 0, to; from < input.length; from = to) {
      to = Math.min(input.length, from + 1 + (input[from] & 0xff));
      chunks
          .append(Integer.toHexString(to - from))
          .append("\r\n")
          .append(data, from, to)
          .append("\r\n");
    }
    Messages back = Messages.requests(Split.whole(request(chunks + "0\r\n\r\n")), 256);
    assertEquals(List.of(data), back.whole().stream().map(Messages.Message::body).toList());
  }

  private static byte[] request(String body) {
    return (HEAD + body).getBytes(ISO_8859_1);
  }
}
