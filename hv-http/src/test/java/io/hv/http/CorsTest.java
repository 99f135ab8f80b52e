package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CorsTest {
  private static final String APP = "https://app.example";
  private static final Request GET = Request.get("/").withHeader("Origin", APP);
  private static final Request PREFLIGHT =
      GET.withMethod("OPTIONS")
          .withHeader("Access-Control-Request-Method", "PUT")
          .withHeader("Access-Control-Request-Headers", "authorization");

  /** Returns the status and then each header. */
  private static List<String> answer(Cors cors, Request request) {
    Router routes = new Router().filter(cors).get("/", _ -> Response.of(200));
    Response response = routes.handle(request).toFuture().join();
    List<String> lines = new ArrayList<>(List.of("" + response.status()));
    response.headers().forEach((k, v) -> lines.add(k.replace("Access-Control-", "") + ": " + v));
    return lines;
  }

  @Test
  void onlyAListedOriginIsGrantedAndEveryAnswerVaries() {
    Cors cors = Cors.allowing("HTTPS://App.Example:443/");

    assertThat(answer(cors, GET)).containsExactly("200", "Vary: Origin", "Allow-Origin: " + APP);
    assertThat(answer(cors, GET.withTarget("/none"))).contains("404", "Allow-Origin: " + APP);
    assertThat(answer(cors, Request.get("/"))).containsExactly("200", "Vary: Origin");
    for (String other : List.of("null", "*", "http://app.example", APP + ".evil.example")) {
      assertThat(answer(cors, GET.withHeader("Origin", other)))
          .containsExactly("200", "Vary: Origin");
      assertThat(answer(cors, PREFLIGHT.withHeader("Origin", other)))
          .startsWith("403")
          .noneMatch(line -> line.startsWith("Allow"));
    }
  }

  @Test
  void preflightGetsWhatItAsksForAndAPlainOptionsGoesToTheRouter() {
    Cors cors = Cors.allowingAnyOrigin();

    assertThat(answer(cors, PREFLIGHT))
        .containsExactly(
            "204",
            "Allow-Origin: *",
            "Max-Age: 600",
            "Allow-Methods: PUT",
            "Allow-Headers: authorization");
    assertThat(answer(cors, GET.withMethod("OPTIONS")))
        .containsExactly("204", "Allow: GET, HEAD, OPTIONS", "Allow-Origin: *");
  }

  @Test
  void settingsNarrowThePreflightAndWidenTheResponse() {
    Cors cors =
        Cors.allowing(APP)
            .withMethods("GET", "DELETE")
            .withHeaders("Content-Type")
            .withExposedHeaders("ETag")
            .withMaxAge(Duration.ofHours(1))
            .withCredentials();

    assertThat(answer(cors, PREFLIGHT))
        .contains("Allow-Methods: GET, DELETE", "Allow-Headers: Content-Type")
        .contains("Max-Age: 3600", "Allow-Credentials: true");
    assertThat(answer(cors, GET)).contains("Expose-Headers: ETag", "Allow-Credentials: true");
  }

  @Test
  void settingsThatAreUnsafeOrCouldNeverMatchAreRefused() {
    assertThatIllegalStateException().isThrownBy(Cors.allowingAnyOrigin()::withCredentials);
    assertThatIllegalArgumentException().isThrownBy(() -> Cors.allowing("*"));
    assertThatIllegalArgumentException().isThrownBy(() -> Cors.allowing(APP + "/path"));
    assertThatIllegalArgumentException().isThrownBy(() -> Cors.allowing(APP).withHeaders("a, b"));
  }
}
