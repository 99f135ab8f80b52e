package io.hv.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.HttpClient;
import io.hv.http.HttpServer;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.loop.EventLoop;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The proxy command's HTTP mode, as a process. */
class HttpProxyIT {
  private static HttpServer named(EventLoop loop, String name) {
    Router routes = new Router().get("/", _ -> Response.text(name));
    return HttpServer.on(loop).routes(routes).listen("127.0.0.1", 0);
  }

  @Test
  void upstreamsTakeTurnsUntilTheyStop() throws Exception {
    try (EventLoop loop = EventLoop.start("test");
        HttpClient client = HttpClient.on(loop).build()) {
      HttpServer one = named(loop, "one");
      HttpServer two = named(loop, "two");
      String to = "http://127.0.0.1:%d,http://127.0.0.1:%d".formatted(one.port(), two.port());
      try (Child proxy = Child.hv("proxy", "--port", "0", "--to", to)) {
        Request request = Request.get(proxy.awaitOutput("listening on (http://[\\d.:]+)").group(1));
        Supplier<String> answers = () -> client.send(request).join().text();

        assertThat(Stream.generate(answers).limit(3)).containsExactly("one", "two", "one");
        one.close();
        assertThat(Stream.generate(answers).limit(3)).containsOnly("two");
        two.close();
        assertThat(answers.get()).startsWith("Bad Gateway");

        proxy.awaitOutput("refused");
        proxy.terminate();
        proxy.awaitOutput("stopped");
        assertThat(proxy.err()).isEmpty();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"'a:1,b:2', write http://HOST:PORT", "http://a/v1, has a path"})
  void aBadTargetIsNamed(String to, String cause) throws Exception {
    try (Child proxy = Child.hv("proxy", "--port", "0", "--to", to)) {
      assertThat(proxy.awaitFailure(2)).contains(cause);
    }
  }
}
