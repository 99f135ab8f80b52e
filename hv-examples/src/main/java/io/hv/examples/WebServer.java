package io.hv.examples;

import static io.hv.examples.Logging.log;

import io.hv.http.EventStream;
import io.hv.http.HttpServer;
import io.hv.http.Inspector;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.time.TimeStamp;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * A web server with three timers: the place to start reading.
 *
 * <p>An event loop is one thread that sleeps until a socket is ready or a timer is due, runs the
 * callback, and sleeps again. Thousands of connections share it, so there is one rule: a callback
 * never blocks. To wait, it sets a timer and returns.
 */
@Command(name = "webserver", description = "Serves a few pages, and logs three kinds of timer.")
final class WebServer implements Runnable {
  /** No longer than a stopping server waits, so that every delayed reply is sent. */
  private static final long MAX_DELAY_MILLIS = StopSignal.GRACE.toMillis();

  @Mixin ServerOptions options = new ServerOptions(1234);

  /** One loop's timer writes this and every loop's handlers read it, so it is volatile. */
  private volatile boolean saleIsOpen;

  // 1. Start the loops, and listen. The server deals its connections round the loops, and each
  //    stays on its own for life. The main thread has nothing left to do but wait for Ctrl-C.
  @Override
  public void run() {
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        HttpServer server =
            HttpServer.on(loops).routes(routes()).listen(options.host, options.port)) {
      String url = "http://" + options.address(server.port());
      EventLoop loop = loops.next();
      log.info("listening on {}/ ({} loops: {})", url, loop.driverName(), options.threads);
      startTimers(loop, url);
      stop.awaitThen(server::shutdown);
    }
  }

  // 2. A route maps a request to a reply. Any other path gets a 404.
  Router routes() {
    return new Router()
        .get("/", _ -> Response.html(HOME_PAGE))
        .get("/hello", _ -> Response.text("Hello from hv!\n"))
        .get("/plaintext", _ -> Response.text("Hello, World!"))
        .get("/sale", _ -> Response.text(saleIsOpen ? "The sale is open!\n" : "Not open yet.\n"))
        .post("/echo", request -> Response.bytes("application/octet-stream", request.bytes()))
        .get("/delay", WebServer::delay)
        .get("/clock", _ -> Response.events(WebServer::clock))
        .mount("/inspect", Inspector.routes());
  }

  // 3. Timers can be set from any thread, and run on their loop's. Each call returns a Timer, to
  //    cancel or reset; these three simply end with the loop.
  private void startTimers(EventLoop loop, String url) {
    // runAt takes a time on the wall clock, and follows that clock if someone sets it.
    TimeStamp opening = loop.now().plusSeconds(5);
    log.info("the flash sale opens at {} UTC", opening);
    loop.runAt(
        opening,
        () -> {
          saleIsOpen = true;
          log.info("runAt: the flash sale is open, see {}/sale", url);
        });

    // runAfter takes a delay, and runs once.
    loop.runAfter(Duration.ofSeconds(1), () -> log.info("runAfter: try curl {}/hello", url));

    // runEvery repeats without drifting: watch the fraction of a second in each heartbeat.
    loop.runEvery(
        Duration.ofSeconds(3), () -> log.info("runEvery: heartbeat at {} UTC", loop.now()));
  }

  // 4. A reply can come later. Thread.sleep here would stall every connection on this loop, so the
  //    handler returns a future at once, and a timer on the same loop completes it.
  private static Reply delay(Request request) {
    String text = request.query("ms").orElse("250").strip();
    long millis = text.matches("\\d{1,9}") ? Long.parseLong(text) : -1;
    if (millis < 0 || millis > MAX_DELAY_MILLIS) {
      return Response.text("ms must be a whole number from 0 to " + MAX_DELAY_MILLIS + "\n")
          .withStatus(400);
    }
    EventLoop loop = request.loop();
    CompletableFuture<Response> reply = loop.newFuture();
    loop.runAfter(
        Duration.ofMillis(millis),
        () -> reply.complete(Response.text("Waited " + millis + " ms.\n")));
    return Reply.later(reply);
  }

  // 5. A reply can go on for ever. A stream's timers end with it, so there is nothing to cancel.
  private static void clock(EventStream events) {
    Runnable tick = () -> events.send(events.loop().now().toFormattedString());
    tick.run();
    events.runEvery(Duration.ofSeconds(1), tick);
  }

  private static final String HOME_PAGE =
      """
      <!doctype html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>hv webserver</title>
      <link rel="icon" href="data:,">
      <style>
        :root { color-scheme: light dark }
        body { font: 1.1rem/1.6 system-ui, sans-serif; max-width: 40rem; margin: 3rem auto; padding: 0 1rem }
        output { font: bold 1.1rem ui-monospace, monospace }
      </style>
      <h1>hv is running</h1>
      <p>An event loop served this page. Its timers are writing to your terminal.</p>
      <p>Its clock, sent each second by <code>runEvery</code>:<br><output>…</output> UTC</p>
      <script>
        new EventSource("/clock").onmessage = tick => document.querySelector("output").value = tick.data
      </script>
      <ul>
        <li><a href="/inspect">/inspect</a> plots each loop's load and timers, live.
        <li><a href="/inspect/metrics">/inspect/metrics</a> has the same for Prometheus.
        <li><a href="/clock">/clock</a> is the event stream behind the clock above.
        <li><a href="/hello">/hello</a> is a line of text.
        <li><a href="/sale">/sale</a> opens five seconds after the start, by <code>runAt</code>.
        <li><a href="/delay?ms=250">/delay?ms=250</a> answers later, from <code>runAfter</code>.
        <li><a href="/plaintext">/plaintext</a> is the one to load with <code>wrk</code>.
        <li><code>POST /echo</code> returns the body that you send.
      </ul>
      </html>
      """;
}
