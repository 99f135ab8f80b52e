package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RouterTest {
  private final Router router = new Router();

  private static Handler says(String text, String... params) {
    return request -> {
      StringBuilder answer = new StringBuilder(text);
      for (String name : params) {
        answer.append(' ').append(request.pathParam(name));
      }
      return Response.text(answer.toString());
    };
  }

  private static Handler throwing(Exception failure) {
    return _ -> {
      throw failure;
    };
  }

  private static Filter marks(String mark) {
    return (request, next) -> next.handle(request).map(r -> r.plusHeader("Via", mark));
  }

  private Response call(String method, String url) {
    return router.handle(Request.of(method, url)).toFuture().resultNow();
  }

  private String get(String url) {
    Response response = call("GET", url);
    return response.status() == 200 ? response.text() : "" + response.status();
  }

  @Test
  void literalBeatsParameterWhichBeatsWildcard() {
    router
        .get("/a/*", says("rest", "*"))
        .get("/a/{x}", says("param", "x"))
        .get("/a/{y}/d", says("deep", "y"))
        .get("/a/b", says("literal"))
        .post("/a/new", says("post"));

    assertThat(List.of("/a/b?q=/", "/a/c", "/a/b/d", "/a/b/e/", "/a/", "/a", "/a/new", "/ab", "/"))
        .map(this::get)
        .containsExactly(
            "literal",
            "param c",
            "deep b",
            "rest b/e/",
            "rest ",
            "rest ",
            "param new",
            "404",
            "404");
  }

  @Test
  void segmentsAreSplitBeforeTheyAreDecoded() {
    router.get("/中/{id}", says("id", "id")).get("/", says("root"));

    assertThat(get("/%e4%b8%ad/a%2Fb+c")).isEqualTo("id a/b+c");
    assertThat(get("http://host/中/7?x")).isEqualTo("id 7");
    assertThat(get("/中%2F7")).isEqualTo("404");
    assertThat(get("http://host?a=/b")).isEqualTo("root");
  }

  @Test
  void eachOfManyRoutesIsFound() {
    for (int i = 0; i < 2000; i++) {
      router.get("/item" + i + "/{id}", says("" + i, "id"));
    }

    for (int i = 0; i < 2000; i++) {
      assertThat(get("/item" + i + "/x")).isEqualTo(i + " x");
    }
  }

  @Test
  void headOptionsAndOtherMethodsAreAnsweredForEveryPath() {
    router.get("/a/{id}", says("get")).delete("/a/b", says("delete"));
    router.route(Router.ANY_METHOD, "/any", says("any")).get("/any", says("get"));

    assertThat(call("HEAD", "/a/b").text()).isEqualTo("get");
    assertThat(call("OPTIONS", "/a/b").status()).isEqualTo(204);
    assertThat(call("OPTIONS", "/a/b").header("Allow")).contains("DELETE, GET, HEAD, OPTIONS");
    assertThat(call("PUT", "/a/c").status()).isEqualTo(405);
    assertThat(call("PUT", "/a/c").header("Allow")).contains("GET, HEAD, OPTIONS");
    assertThat(call("OPTIONS", "*").status()).isEqualTo(204);
    assertThat(call("PUT", "/any").text()).isEqualTo("any");
    assertThat(call("HEAD", "/any").text()).isEqualTo("get");
  }

  @Test
  void mountedRouterSeesItsPrefixAndHasFiltersOfItsOwn() {
    Router posts =
        new Router()
            .filter(marks("inner"))
            .get("/", says("all", "user"))
            .get("/{post}", says("one", "user", "post"));
    router.mount("/users/{user}/posts/", posts).filter(marks("second")).filter(marks("third"));
    router.notFound(says("lost"));

    assertThat(get("/users/ann/posts")).isEqualTo("all ann");
    assertThat(get("/users/ann/posts/")).isEqualTo("all ann");
    assertThat(get("/users/ann/posts/7")).isEqualTo("one ann 7");
    assertThat(get("/users/ann/posts/7/8")).isEqualTo("lost");
    assertThat(call("PUT", "/users/ann/posts/7").headers().all("Via"))
        .containsExactly("inner", "third", "second");
    assertThat(call("GET", "/other").headers().all("Via")).containsExactly("third", "second");
  }

  @Test
  void filterCanRerouteAndPassValuesOn() {
    Attribute<String> user = Attribute.named("user");
    router
        .filter((request, next) -> next.handle(request.withTarget("/me").with(user, "ann")))
        .get("/me", request -> Response.text(request.attribute(user).orElseThrow()));

    assertThat(get("/old")).isEqualTo("ann");
  }

  @Test
  void filterReadsTheBodyOnlyThroughCollect() {
    router.filter(
        (request, next) ->
            request.path().equals("/early")
                ? Response.text(request.text())
                : request.collect(whole -> next.handle(whole.withHeader("Seen", whole.text()))));
    router.post("/", request -> Response.text(request.header("Seen").get() + request.text()));

    assertThat(router.handle(Request.get("/early")).toFuture().exceptionNow())
        .hasMessageContaining("request.collect");
    assertThat(router.handle(Request.post("/", "a/b", Body.of("x"))).toFuture().join().text())
        .isEqualTo("xx");
  }

  @Test
  void hooksTakeFailuresByTypeAndFiltersSeeTheirAnswers() {
    router
        .filter(marks("filter"))
        .onError(IOException.class, (_, e) -> Response.text("io " + e.getMessage()))
        .onError(Exception.class, (_, _) -> Response.text("other"))
        .get("/now", throwing(new IOException("now")))
        .get("/null", _ -> null)
        .get("/refused", throwing(new HttpException(403, "no")))
        .get(
            "/later",
            _ ->
                Reply.later(
                    CompletableFuture.<Reply>failedFuture(new IOException("later"))
                        .thenApply(reply -> reply)))
        .mount("/in", new Router().get("/", throwing(new IOException("inside"))));

    assertThat(List.of("/now", "/later", "/in", "/null", "/refused", "/missing"))
        .map(this::get)
        .containsExactly("io now", "io later", "io inside", "other", "403", "404");
    assertThat(call("GET", "/now").header("Via")).contains("filter");
    assertThat(call("GET", "/refused").header("Via")).contains("filter");
  }

  @Test
  void filterRecoversFromAThrowAsFromAFailedReply() {
    CompletableFuture<Reply> later = new CompletableFuture<>();
    router
        .filter((request, next) -> next.handle(request).recover(e -> Response.text(e.getMessage())))
        .get("/now", throwing(new IOException("now")))
        .get("/later", _ -> Reply.later(later));
    CompletableFuture<Response> answer = router.handle(Request.get("/later")).toFuture();

    later.complete(Reply.failed(new IOException("later")));

    assertThat(get("/now")).isEqualTo("now");
    assertThat(answer.resultNow().text()).isEqualTo("later");
  }

  @Test
  void conflictsAndBadPatternsFailAtStartUp() {
    router.get("/a/{x}", says("")).mount("/a", new Router().get("/{z}", says("")));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> router.get("/a/{y}", says("")))
        .withMessageContainingAll("GET /a/{y}", "GET /a/{x}");
    assertThatIllegalArgumentException().isThrownBy(() -> router.mount("/a/", new Router()));
    assertThatIllegalArgumentException().isThrownBy(() -> router.mount("/self", router));
    for (String bad : List.of("a", "/*/a", "/a*", "/{a}.txt", "/{}", "/{a}/{a}", "/a?b")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> router.get(bad, says("")))
          .withMessageContaining(bad);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> get("/"))
        .withMessageContaining("GET /a/{z}");
  }

  @Test
  void routerInUseCannotChange() {
    assertThat(get("/")).isEqualTo("404");

    assertThatIllegalStateException().isThrownBy(() -> router.get("/", says("")));
  }
}
