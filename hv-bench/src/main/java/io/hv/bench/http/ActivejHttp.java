package io.hv.bench.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.activej.eventloop.Eventloop;
import io.activej.http.HttpHeaderValue;
import io.activej.http.HttpHeaders;
import io.activej.http.HttpMethod;
import io.activej.http.HttpResponse;
import io.activej.http.HttpServer;
import io.activej.http.RoutingServlet;
import io.activej.promise.Promise;
import io.hv.bench.harness.Child;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** ActiveJ through its router, on NIO, the only transport that it has. */
final class ActivejHttp {
  private static final HttpHeaderValue TYPE = encoded(Plaintext.TYPE);

  private final Eventloop loop = Eventloop.builder().withCurrentThread().build();
  private HttpHeaderValue date = encoded(Plaintext.date());

  static void main(String[] args) throws IOException {
    new ActivejHttp().serve();
  }

  private void serve() throws IOException {
    RoutingServlet routes =
        RoutingServlet.builder(loop).with(HttpMethod.GET, Plaintext.PATH, _ -> answer()).build();
    HttpServer server =
        HttpServer.builder(loop, routes)
            .withListenAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
            .build();
    server.listen();
    int port = server.getBoundAddresses().getFirst().getPort();
    refreshDate();
    Thread.ofPlatform().start(() -> Child.serve(port));
    loop.run();
  }

  private Promise<HttpResponse> answer() {
    return HttpResponse.ok200()
        .withHeader(HttpHeaders.DATE, date)
        .withHeader(HttpHeaders.CONTENT_TYPE, TYPE)
        .withBody(Plaintext.BYTES)
        .toPromise();
  }

  private void refreshDate() {
    date = encoded(Plaintext.date());
    loop.delay(1000, this::refreshDate);
  }

  private static HttpHeaderValue encoded(String value) {
    return HttpHeaderValue.ofBytes(value.getBytes(US_ASCII));
  }
}
