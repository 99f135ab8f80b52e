package io.hv.bench.http;

import io.hv.bench.harness.Contender;
import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** nginx as one process, with a configuration of its own that touches no system folder. */
final class Nginx {

  private Nginx() {}

  static Optional<Contender> ifInstalled() {
    return Tools.find("nginx").map(program -> new Contender("nginx", _ -> start(program)));
  }

  private static Entrant start(String program) throws IOException, InterruptedException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      port = free.getLocalPort();
    }
    Path config = Tools.scratch("nginx.conf");
    Files.writeString(config, config(port));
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

  private static String config(int port) {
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
      server {
        listen 127.0.0.1:%d backlog=4096;
        location = %s { default_type "%s"; return 200 "%s"; }
      }
    }
    """
        .formatted(port, Plaintext.PATH, Plaintext.TYPE, Plaintext.TEXT);
  }
}
