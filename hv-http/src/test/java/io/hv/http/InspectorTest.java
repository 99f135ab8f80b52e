package io.hv.http;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.http.inspect.Metrics;
import io.hv.http.server.Limits;
import io.hv.http.server.Site;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.TcpClient;
import io.hv.sim.Simulation;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InspectorTest {
  @AutoClose private final Simulation sim = Simulation.seeded(1);
  private final EventLoop user = sim.loop("user");
  private final HttpClient client = HttpClient.on(user).build();
  private final EventLoopGroup loops = sim.loops("api", 2);
  private final HttpServer server =
      HttpServer.on(loops)
          .routes(new Router().mount("/inspect", Inspector.routes()))
          .listen("api", 80);

  @Test
  void thePageNamesNoOutsideAsset() {
    Response page = get("http://api/inspect");

    assertThat(page.header("Content-Type")).contains("text/html; charset=utf-8");
    assertThat(page.text()).contains("<h1>hv inspector</h1>").doesNotContain("src=", "@import");
  }

  @Test
  void connectionsAndRequestsAreCountedForEachLoop() {
    get("http://api/nowhere");
    TcpClient silent = TcpClient.on(user).handler((_, _) -> {}).connect("api", 80);
    sim.runFor(ofSeconds(1));

    String text = get("http://api/inspect/metrics").text();
    assertThat(values(text, "hv_http_requests_total")).containsExactly("2", "0");
    assertThat(values(text, "hv_http_connections")).containsExactly("1", "1");

    silent.close();
    sim.runFor(ofSeconds(1));
    text = get("http://api/inspect/metrics").text();
    assertThat(values(text, "hv_http_connections")).containsExactly("1", "0");
  }

  @Test
  void anotherPortShowsTheWatchedServerAndLeavesItsFiguresAlone() {
    HttpServer.on(sim.loop("admin")).routes(Inspector.routes(server)).listen("admin", 80);
    EventLoop second = loops.loops().getLast();
    second.runAfter(ofMinutes(1), () -> {});
    second.runEvery(ofSeconds(3), () -> {});
    sim.runFor(ofSeconds(10));

    String text = get("http://admin/metrics").text();
    assertThat(values(text, "hv_http_requests_total")).containsExactly("0", "0");
    assertThat(values(text, "hv_loop_pending_timers")).containsExactly("0", "2");
    assertThat(values(text, "hv_loop_timer_lateness_seconds_count")).containsExactly("0", "3");
  }

  @Test
  void nameOfALoopStaysInsideItsLabel() {
    try (EventLoop odd = EventLoop.builder().name("a\"} 1\n\\").create()) {
      Site site =
          new Site(
              List.of(odd),
              _ -> Response.of(204),
              Request::received,
              new Limits(1, 1, 1, 1, 1, 1, 1));

      assertThat(Metrics.of(site.traffic()).lines())
          .contains("hv_http_connections{loop=\"0\",name=\"a\\\"} 1\\n\\\\\"} 0");
    }
  }

  private Response get(String url) {
    return sim.await(client.send(Request.get(url)));
  }

  private static List<String> values(String text, String metric) {
    return text.lines()
        .filter(line -> line.startsWith(metric + "{"))
        .map(line -> line.substring(line.lastIndexOf(' ') + 1))
        .toList();
  }
}
