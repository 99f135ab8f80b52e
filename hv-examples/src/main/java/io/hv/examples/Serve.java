package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.http.Filter;
import io.hv.http.HttpServer;
import io.hv.http.Router;
import io.hv.http.StaticFiles;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A web server for one folder, with ranges, caching, gzip and an access log. */
@Command(name = "serve", description = "Serves the files of a folder over HTTP or HTTPS.")
final class Serve implements Callable<Integer> {
  @Mixin ServerOptions options = new ServerOptions(8000);

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "The folder (default: this one).")
  Path folder = Path.of(".");

  @Option(names = "--list", description = "Lists the folders that have no index.html.")
  boolean list;

  @Option(names = "--cert", paramLabel = "PEM", description = "The certificate chain, for HTTPS.")
  @Nullable Path cert;

  @Option(names = "--key", paramLabel = "PEM", description = "Its key, if that is in another file.")
  @Nullable Path key;

  @Override
  public Integer call() throws IOException {
    if (cert == null && key != null) {
      throw new IllegalArgumentException("--key needs its certificate: add --cert");
    }
    StaticFiles files = StaticFiles.folder(folder);
    Router routes =
        new Router()
            .filter(Filter.accessLog(log::info))
            .filter(Filter.gzip())
            .files("/", list ? files.withListings() : files);
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        HttpServer server = listen(HttpServer.on(loops).routes(routes))) {
      String url = (cert == null ? "http://" : "https://") + options.address(server.port());
      log.info("listening on {}/ with the files of {}", url, folder.toAbsolutePath().normalize());
      stop.awaitThen(server::shutdown);
    }
    return 0;
  }

  private HttpServer listen(HttpServer.Builder server) throws IOException {
    if (cert != null) {
      Path secret = key == null ? cert : key;
      server.tls(Tls.server(cert, secret));
      if (secret.toRealPath().startsWith(folder.toRealPath())) {
        throw new IllegalArgumentException(
            "the key " + secret + " would be served with the rest: move it out of " + folder);
      }
    }
    return server.listen(options.host, options.port);
  }
}
