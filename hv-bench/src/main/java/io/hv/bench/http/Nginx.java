package io.hv.bench.http;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** nginx as one process, with a configuration of its own that touches no system folder. */
final class Nginx {

  private Nginx() {}

  /** The others, and nginx if it is installed, with these directives in its one server. */
  static List<Contender> after(List<Contender> others, Callable<String> server) {
    return after(others, () -> "", server);
  }

  /** The same, with directives for the {@code http} block too. */
  static List<Contender> after(
      List<Contender> others, Callable<String> http, Callable<String> server) {
    Optional<Contender> nginx =
        Tools.find("nginx")
            .map(
                program -> new Contender("nginx", _ -> start(program, http.call(), server.call())));
    return Stream.concat(others.stream(), nginx.stream()).toList();
  }

  private static Entrant start(String program, String http, String server)
      throws IOException, InterruptedException {
    int port = Tools.freePort();
    Path config = Tools.scratch("nginx.conf");
    Files.writeString(config, config(http, port, server));
    List<String> command =
        List.of(program, "-e", "stderr", "-p", "" + config.getParent(), "-c", config.toString());
    Process process =
        new ProcessBuilder(Cores.forServer(command)).redirectError(Redirect.INHERIT).start();
    // It writes this file once it is listening.
    while (!Files.exists(config.resolveSibling("nginx.pid"))) {
      if (process.waitFor(Duration.ofMillis(10))) {
        throw new IOException("it ended with status " + process.exitValue());
      }
    }
    return new Entrant(process, port);
  }

  private static String config(String http, int port, String server) {
    return """
    daemon off;
    master_process off;
    pid nginx.pid;
    events { worker_connections 4096; }
    http {
      access_log off;
      server_tokens off;
      keepalive_requests 1000000000;
      client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
      uwsgi_temp_path .; scgi_temp_path .;
      %s
      server {
        listen 127.0.0.1:%d backlog=4096;
        %s
      }
    }
    """
        .formatted(http, port, server);
  }
}
