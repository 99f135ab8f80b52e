package io.hv.http;

import static io.hv.http.ScriptedServer.OK;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.HttpClientException.Stage;
import io.hv.net.TcpServer;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which redirects the client follows, and what it takes along. */
class RedirectTest extends CallerFixture {
  private static String moved(int status, String location) {
    return "HTTP/1.1 " + status + " X\r\nLocation: " + location + "\r\nContent-Length: 0\r\n\r\n";
  }

  /** The base and most of the references are those of RFC 3986, 5.4. */
  @ParameterizedTest
  @CsvSource({
    "g, /b/c/g",
    "./g/, /b/c/g/",
    "/g, /g",
    "//api/g, /g",
    "?y, /b/c/d;p?y",
    "g?y/../x#s, /b/c/g?y/../x",
    "#s, /b/c/d;p?q",
    ".., /b/",
    "../../../g, /g",
    "HTTP://API:80, /",
    "/é a|b, /%C3%A9%20a|b"
  })
  void aLocationIsResolvedAgainstTheUrl(String location, String target) {
    ScriptedServer server = script().says(moved(302, location), OK);

    assertThat(get("http://api/b/c/d;p?q").text()).isEqualTo("ok");
    assertThat(server.heads.getLast()).startsWith("GET " + target + " HTTP/1.1");
  }

  @ParameterizedTest
  @CsvSource({
    "301, POST, GET",
    "302, POST, GET",
    "302, PUT, PUT body a/b",
    "303, PUT, GET",
    "307, POST, POST body a/b",
    "308, POST, POST body a/b"
  })
  void theStatusDecidesTheMethodAndTheBody(int status, String method, String seen) {
    serve(
        new Router()
            .route(method, "/old", _ -> Response.redirect(status, "/new"))
            .route(
                Router.ANY_METHOD,
                "/new",
                r ->
                    Response.text(
                        r.method() + " " + r.text() + " " + r.header("Content-Type").orElse(""))));

    Response response =
        send(Request.post("http://api/old", "a/b", Body.of("body")).withMethod(method));

    assertThat(response.text().strip()).isEqualTo(seen);
  }

  @Test
  void credentialsStayWithTheirOriginAndDoNotComeBack() {
    ScriptedServer home = script().says(moved(302, "/b"), moved(302, "http://api:81/"), OK);
    ScriptedServer other =
        new ScriptedServer(TcpServer.on(api), "api", 81).says(moved(302, "http://api/c"));
    Headers headers =
        Headers.of("authorization", "s3", "Cookie", "s3", "X-Api-Key", "s3", "Accept", "a/b");

    send(Request.get("http://api/a").withHeaders(headers));

    assertThat(home.heads.get(1)).contains("authorization: s3", "Cookie: s3", "X-Api-Key: s3");
    assertThat(other.heads.getFirst()).doesNotContain("s3").contains("Accept: a/b", "Host: api:81");
    assertThat(home.heads.get(2)).doesNotContain("s3");
  }

  @Test
  void aCircleEndsAtTheLimit() {
    AtomicInteger calls = new AtomicInteger();
    serve(new Router().get("/", _ -> Response.redirect("/?" + calls.incrementAndGet())));

    assertThat(failureOf(start("http://api/"))).hasMessageContaining("more than 10");
    assertThat(calls).hasValue(11);

    client = HttpClient.on(user).maxRedirects(0).build();
    assertThat(get("http://api/").status()).isEqualTo(302);
  }

  @Test
  void aRedirectThatNeedsAStreamAgainIsTheResponse() {
    serve(new Router().post("/", _ -> Response.redirect(307, "/new")));

    assertThat(send(post("http://api/", Body.stream(new Tap("x", 1)))).status()).isEqualTo(307);
  }

  @Test
  void aLocationOfAnotherSchemeIsAnError() {
    script().says(moved(302, "ftp://api/file"));

    assertThat(failureOf(start("http://api/")).stage()).isEqualTo(Stage.REDIRECT);
  }
}
