package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.http.HttpServer;
import io.hv.http.Router;
import io.hv.loop.EventLoopGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * Starts {@link TodoApi}. Every command's class is loaded to parse the arguments, so this one keeps
 * clear of Jackson, which would slow the start of them all.
 */
@Command(
    name = "todo",
    description = "Serves a to-do list as a JSON API, with live updates.",
    footer = {
      "",
      "  curl -N localhost:8082/events",
      "  curl localhost:8082/todos --json '{\"title\": \"buy milk\"}'",
      "  curl localhost:8082/todos/1 -X PATCH --json '{\"done\": true}'",
      "  curl localhost:8082/todos/1 -X DELETE"
    })
final class Todo implements Callable<Integer> {
  @Mixin ServerOptions options = new ServerOptions(8082);

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "Where the list is kept (default: ${DEFAULT-VALUE}).")
  Path file = Path.of("todos.json");

  @Override
  public Integer call() throws IOException {
    Router routes = new TodoApi(new TodoStore(file)).routes();
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        HttpServer server =
            HttpServer.on(loops)
                .routes(routes)
                .maxBodyBytes(16 * 1024)
                .listen(options.host, options.port)) {
      log.info("listening on http://{}/todos, kept in {}", options.address(server.port()), file);
      stop.awaitThen(server::shutdown);
    }
    return ExitCode.OK;
  }
}
