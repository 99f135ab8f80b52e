package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageTest {
  private static final String FORM = "application/x-www-form-urlencoded";

  @Test
  void queriesAndPathsAreDecodedAsBrowsersWriteThem() {
    assertThat(Request.get("/?p={a}").query("p")).contains("{a}");
    assertThat(Request.get("/?q=100%").query("q")).contains("100%");
    assertThat(Request.get("/?q=%zz%41").query("q")).contains("%zzA");
    assertThat(Request.get("/a+b%20c").path()).isEqualTo("/a+b c");
    assertThat(Request.get("/?a+b=c%20d%2B").query("a b")).contains("c d+");
    assertThat(Request.get("/中?é=文").query("é")).contains("文");
    assertThat(Request.get("/中 a#top").target()).isEqualTo("/%E4%B8%AD%20a");
    assertThat(Request.get("/").query("")).isEmpty();
    assertThat(Request.get("/?a=1&&flag&a=2=3&").queryParams())
        .hasSize(2)
        .containsEntry("a", List.of("1", "2=3"))
        .containsEntry("flag", List.of(""));
  }

  @Test
  void urlGivesItsAuthorityInPlaceOfHost() {
    Request request = Request.get("HTTP://api:81?a=/b").withHeader("Host", "other");

    assertThat(request.authority()).contains("api:81");
    assertThat(request.path()).isEqualTo("/");
    assertThat(request.rawQuery()).contains("a=/b");
    assertThat(request.withTarget("/x").authority()).contains("other");
    assertThatIllegalArgumentException().isThrownBy(() -> Request.get("api/hello"));
  }

  @Test
  void formIsReadOnlyFromAFormBody() {
    Body body = Body.of("name=Zo%C3%AB+M&tag=a&tag=b");

    assertThat(Request.post("/", FORM + " ; charset=UTF-8", body).form("name")).contains("Zoë M");
    assertThat(Request.post("/", FORM, body).formParams().get("tag")).containsExactly("a", "b");
    assertThatThrownBy(() -> Request.post("/", "application/json", body).form("name"))
        .isInstanceOfSatisfying(HttpException.class, e -> assertThat(e.status()).isEqualTo(415));
    assertThatThrownBy(() -> Request.post("/", FORM, Body.of("a&".repeat(10_001))).formParams())
        .hasMessageContaining("10000 fields");
  }

  @Test
  void formIsParsedOnceAlsoWhenAFilterReadsItFirst() {
    String parts = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\none\r\n--b--";
    Request multipart = Request.post("/7", "multipart/form-data; boundary=b", Body.of(parts));
    List<String> seen = new ArrayList<>();
    Router routes =
        new Router()
            .filter(
                (request, next) ->
                    request.collect(
                        whole -> {
                          seen.add(whole.form("a").orElseThrow());
                          return next.handle(whole.withMethod("PUT"));
                        }))
            .put(
                "/{id}",
                request -> {
                  seen.add(request.form("a").orElseThrow());
                  return Response.of(204);
                });

    for (Request request : List.of(multipart, Request.post("/7", FORM, Body.of("a=one")))) {
      seen.clear();
      routes.handle(request).toFuture().join();
      assertThat(seen).containsExactly("one", "one");
      assertThat(seen.getLast()).isSameAs(seen.getFirst());
    }
    assertThat(multipart.part("a").orElseThrow()).isSameAs(multipart.parts().getFirst());
  }

  @Test
  void whatIsParsedGivesWayBeforeTheHeapRunsOut() {
    Request request = Request.post("/?q=1", FORM, Body.of("f=2")).withHeader("Cookie", "c=3");
    List<WeakReference<?>> parsed =
        List.of(
            new WeakReference<>(request.queryParams()),
            new WeakReference<>(request.formParams()),
            new WeakReference<>(request.cookie("c").orElseThrow()));

    int wholeHeap = (int) Math.min(Runtime.getRuntime().maxMemory() / 8, Integer.MAX_VALUE - 8);
    assertThatThrownBy(() -> LongBuffer.allocate(wholeHeap)).isInstanceOf(OutOfMemoryError.class);

    assertThat(parsed).allMatch(each -> each.refersTo(null));
    assertThat(request.query("q")).contains("1");
    assertThat(request.form("f")).contains("2");
    assertThat(request.cookie("c")).contains("3");
  }

  @Test
  void whatIsParsedIsKeptCannotBeChangedAndIsNotTakenForThatOfOtherContent() {
    Request request = Request.post("/?q=1", FORM, Body.of("f=1")).withHeader("Cookie", "c=1; c=0");

    assertThat(request.queryParams()).isSameAs(request.queryParams());
    assertThat(request.query("q").orElseThrow()).isSameAs(request.query("q").orElseThrow());
    assertThat(request.queryParams().get("q")).isUnmodifiable();
    assertThat(request.formParams().get("f")).isUnmodifiable();
    assertThat(request.cookie("c")).contains("1").containsSame(request.cookie("c").orElseThrow());
    assertThat(request.withHeader("Cookie", "c=2").cookie("c")).contains("2");
    assertThat(request.withTarget("/?q=2").query("q")).contains("2");
    assertThat(request.withBody(Body.of("f=2")).form("f")).contains("2");
    assertThatThrownBy(() -> request.withBodyHidden().form("f")).hasMessageContaining("collect");
  }

  @Test
  void queryParameterIsFoundWhateverWasAskedForBefore() {
    Request request = Request.get("/?a=1" + "&b".repeat(10_000));

    assertThat(request.query("a")).contains("1");
    assertThat(request.cookie("c")).isEmpty();
    assertThat(request.query("a")).contains("1");
    assertThatThrownBy(request::queryParams).hasMessageContaining("10000 fields");
    assertThat(request.query("a")).contains("1");
  }

  @Test
  void cookiesAreFoundInAnyCookieHeader() {
    Request request =
        Request.get("/").withHeaders(Headers.of("Cookie", "x; a=1;b = \"2=\"", "cookie", "c="));

    assertThat(List.of("a", "b", "c", "A", "x"))
        .map(name -> request.cookie(name).orElse("none"))
        .containsExactly("1", "2=", "", "none", "none");
  }

  @Test
  void cookiesStartSafeAndAddUp() {
    Response response =
        Response.of(204)
            .withCookie(Cookie.of("id", "7").withSecure(true).withMaxAge(Duration.ofHours(1)))
            .withCookie(Cookie.expired("old").withHttpOnly(false).withPath("/a"));

    assertThat(response.headers().all("set-cookie"))
        .containsExactly(
            "id=7; Path=/; HttpOnly; SameSite=Lax; Secure; Max-Age=3600",
            "old=; Path=/a; SameSite=Lax; Max-Age=0");
  }

  @Test
  void lineBreaksAreRefusedWhereTheyAreSet() {
    for (String bad : List.of("a\r\nb: c", "a\n", "a\r", "a\0")) {
      for (Runnable set :
          List.<Runnable>of(
              () -> Response.of(200).withHeader("X", bad),
              () -> Response.of(200).withHeader(bad, "x"),
              () -> Response.bytes(bad, new byte[0]),
              () -> Response.redirect("/" + bad),
              () -> Request.get("/" + bad),
              () -> Cookie.of("x", bad),
              () -> Cookie.of("x", "y").withPath(bad))) {
        assertThatIllegalArgumentException().isThrownBy(set::run).withMessageContaining("\\x0");
      }
    }
  }

  @Test
  void redirectEncodesWhatAHeaderCannotHold() {
    Response response = Response.redirect("/é b?c=%20#d");

    assertThat(response.status()).isEqualTo(302);
    assertThat(response.header("location")).contains("/%C3%A9%20b?c=%20#d");
  }

  @Test
  void headersMatchInAnyCaseAndKeepTheirOrder() {
    Headers headers = Headers.of("Vary", "a, B", "X", "é", "vary", ",c");

    assertThat(headers.tokens("VARY")).containsExactly("a", "B", "c");
    assertThat(headers.hasToken("Vary", "b")).isTrue();
    assertThat(headers.hasToken("Vary", "é")).isFalse();
    assertThat(headers.get("x")).contains("é");
    assertThat(headers.get("Var")).isEmpty();
    assertThat(headers.with("VARY", "d")).isEqualTo(Headers.of("X", "é", "VARY", "d"));
  }

  @Test
  void settingOutOfRangeIsNamedWithItsValueInOneWording() {
    ReverseProxy.Builder proxy = ReverseProxy.to("127.0.0.1:1");
    WebSocketOptions options = WebSocketOptions.defaults();

    assertThatThrownBy(() -> proxy.maxConnections(0))
        .hasMessage("maxConnections must be at least 1, but is 0");
    assertThatThrownBy(() -> options.withMaxMessageBytes(0))
        .hasMessage("maxMessageBytes must be at least 1, but is 0");
    assertThatThrownBy(() -> proxy.keepAliveTimeout(Duration.ZERO))
        .hasMessage("keepAliveTimeout must be positive, but is PT0S");
    assertThatThrownBy(() -> options.withHeartbeat(Duration.ofSeconds(-1)))
        .hasMessage("heartbeat must not be negative, but is PT-1S");
  }

  @Test
  void htmlAndJsonAreTypedAndSentAsTheyAre() {
    assertThat(Response.html("<p>é").header("Content-Type")).contains("text/html; charset=utf-8");
    assertThat(Response.html("<p>é").text()).isEqualTo("<p>é");
    assertThat(Response.json("[]").header("Content-Type")).contains("application/json");
  }
}
