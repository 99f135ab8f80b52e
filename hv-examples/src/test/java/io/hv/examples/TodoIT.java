package io.hv.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JSON here is written with single quotes. */
class TodoIT {
  private final HttpClient client = HttpClient.newHttpClient();
  private String base;

  @TempDir Path folder;

  private Child todo() throws IOException {
    return Child.hv("todo", "--port=0", folder.resolve("list.json").toString());
  }

  private void awaitStart(Child todo) throws IOException {
    base = todo.awaitOutput("listening on (http://[^/]+)/").group(1);
  }

  private HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(base + path));
  }

  private String call(String method, String path, String json) throws Exception {
    return send(
        to(path)
            .header("Content-Type", "Application/JSON; charset=utf-8")
            .method(method, BodyPublishers.ofString(json.replace('\'', '"'))));
  }

  private String send(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
    return (response.statusCode() + " " + response.body()).strip().replace('"', '\'');
  }

  private static String next(Iterator<String> lines) {
    return (lines.next() + " " + lines.next() + lines.next()).replace('"', '\'');
  }

  @AfterEach
  void closeClient() {
    client.shutdownNow();
  }

  @Test
  void changesReachAWatcherAndOutliveTheProcess() throws Exception {
    String milk = "{'id':1,'title':'牛乳','done':false}";
    String bought = milk.replace("false", "true");
    String tea = "{'id':2,'title':'tea','done':false}";
    try (Child todo = todo()) {
      awaitStart(todo);
      assertThat(call("POST", "/todos", "{'title':' 牛乳 '}")).isEqualTo("201 " + milk);
      Iterator<String> events =
          client.send(to("/events").build(), BodyHandlers.ofLines()).body().iterator();
      assertThat(next(events)).isEqualTo("event: list data: [" + milk + "]");

      assertThat(call("PATCH", "/todos/1", "{'done':true}")).isEqualTo("200 " + bought);
      assertThat(call("POST", "/todos", "{'title':'tea'}")).isEqualTo("201 " + tea);
      assertThat(send(to("/todos/2").DELETE())).isEqualTo("204");

      assertThat(next(events)).isEqualTo("event: saved data: " + bought);
      assertThat(next(events)).isEqualTo("event: saved data: " + tea);
      assertThat(next(events)).isEqualTo("event: deleted data: " + tea);
      todo.terminate();
      assertThat(events.hasNext()).isFalse();
      todo.awaitOutput("stopped");
      assertThat(todo.err()).isEmpty();
    }
    try (Child todo = todo()) {
      awaitStart(todo);
      assertThat(send(to("/todos"))).isEqualTo("200 [" + bought + "]");
      assertThat(call("POST", "/todos", "{'title':'jam'}")).startsWith("201 {'id':3,");
    }
  }

  @Test
  void badRequestIsToldWhyInJsonAndChangesNothing() throws Exception {
    try (Child todo = todo()) {
      awaitStart(todo);

      for (String body : List.of("", "null", "{", "[]", "{'title':' '}", "{'title':'a'} x")) {
        assertThat(call("POST", "/todos", body)).as(body).matches("400 \\{'error':'.*title.*");
      }
      assertThat(call("POST", "/todos", "{'title':'a','dnoe':true}"))
          .contains("400", "cannot take dnoe:");
      assertThat(call("POST", "/todos", "{'done':'maybe'}")).contains("400", "cannot take done:");
      assertThat(send(to("/todos").POST(BodyPublishers.ofString("{}")))).startsWith("415 {'error'");
      assertThat(send(to("/todos/one"))).isEqualTo("404 {'error':'there is no item one'}");
      assertThat(send(to("/todos"))).isEqualTo("200 []");
    }
  }

  @Test
  void fileOfAnotherKindIsRefusedAndLeftAlone() throws Exception {
    Path file = Files.writeString(folder.resolve("list.json"), "{\"name\": \"app\"}");

    try (Child todo = todo()) {
      assertThat(todo.awaitFailure(1)).contains("list.json is not a to-do list");
    }

    assertThat(file).hasContent("{\"name\": \"app\"}");
  }

  @Test
  void otherCommandsLoadNothingOfJackson() throws Exception {
    try (Child other = Child.hv(List.of("-verbose:class"), List.of("webserver", "--port=0"))) {
      other.awaitOutput("listening on");

      assertThat(other.out().lines().filter(line -> line.contains("jackson"))).isEmpty();
      assertThat(other.out()).contains("io.hv.examples.WebServer");
    }
  }
}
