package io.hv.fuzz;

import java.util.List;
import java.util.function.BiFunction;

/** Any split of a stream gives the same messages and the same refusal. */
@SuppressWarnings("StringConcatToTextBlock") // Each line end is part of a seed.
record MessageTarget(List<String> seeds, BiFunction<Split, Integer, Messages> reader)
    implements Target {
  static final List<String> REQUESTS =
      List.of(
          "GET /«a%20»?b=c HTTP/1.1\r\nHost: h\r\n\r\n",
          "«\r\n»GET http://h:80/\303\251 HTTP/1.0\r\nConnection: «a, »keep-alive\r\n\r\n",
          "OPTIONS * HTTP/1.1\r\nHost: [::1]:80\r\n«Cookie:\ta=b \r\n»\r\n",
          "HEAD / HTTP/1.1\r\nhost:h\r\nA:« \t»b\r\n\r\n",
          "POST / HTTP/1.1\r\nHost: h\r\n«Content-Length: 5\r\n»\r\nhelloGET / HTTP/1.0\r\n\r\n",
          "PUT / HTTP/1.1\r\n"
              + "Host: h\r\n"
              + "Expect: 100-continue\r\n"
              + "Content-Length: 012\r\n\r\n"
              + "hello, world",
          "POST / HTTP/1.1\r\n"
              + "Host: h\r\n"
              + "Transfer-Encoding: «,»chunked\r\n\r\n"
              + "2;a=b\r\n"
              + "hi\r\n"
              + "0\r\n"
              + "T: 1\r\n\r\n",
          "POST / HTTP/1.1\r\n"
              + "Host: h\r\n"
              + "Content-Length: 3\r\n"
              + "Transfer-Encoding: chunked\r\n\r\n"
              + "0\r\n\r\n",
          "«DELETE /a HTTP/1.1\r\nHost: h\r\n\r\n»");

  static final List<String> RESPONSES =
      List.of(
          "HTTP/1.1 200 «OK»\r\nContent-Length: 2\r\n\r\nok",
          "«HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n»HTTP/1.1 204\r\n\r\n",
          "HTTP/1.0 200 OK\r\n«Set-Cookie: a=b\r\n»\r\nuntil the close",
          "HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\nConnection: «a,»close\r\n\r\n",
          "HTTP/1.1 302 Found\r\nLocation: /«a/../»b?c#d\r\nContent-Length: 0\r\n\r\n",
          "HTTP/1.1 307 Moved\r\n"
              + "Location: http://u@[::1]:81/\303\251\r\n"
              + "Content-Length: 1\r\n\r\n"
              + "x",
          "HTTP/1.1 301 Moved\r\nLocation: //%C3%A9.«a.»example:80\r\n\r\n",
          "HTTP/1.1 200 OK\r\n"
              + "Content-Encoding: gzip\r\n\r\n"
              + "«\37\213\10\0\0\0\0\0\0\3K\4\0C\276\267\350\1\0\0\0»",
          "HTTP/1.1 500 \r\nTransfer-Encoding: chunked\r\n\r\n«1\r\nx\r\n»0\r\nT: 1\r\n\r\n");

  static Target requests() {
    return new MessageTarget(REQUESTS, Messages::requests);
  }

  static Target responses() {
    return new MessageTarget(RESPONSES, Messages::responses);
  }

  @Override
  public void check(byte[] input) {
    Split.sameForAll(input, split -> reader.apply(split, Target.limit(input, 256)));
  }
}
