package io.hv.bench.http;

import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A load of 256 connections that each send a request {@code depth} times and wait for the replies.
 * Yields the server's CPU time and the elapsed time for each request, in microseconds.
 */
record Wrk(String request, int depth, String expectedBody) implements Row.Measurement {
  private static final int CONNECTIONS = 256;
  private static final Pattern TOTALS = Pattern.compile("totals (\\d+) (\\d+) (\\d+) (\\d+)");

  @Override
  public double[] take(Entrant server, Duration length) throws IOException, InterruptedException {
    String wrk =
        Tools.find("wrk").orElseThrow(() -> new IOException("wrk is missing: apt install wrk"));
    int replyBytes = Replies.check(server.port(), request, depth, expectedBody);
    Path script = Tools.scratch("load.lua");
    Files.writeString(script, script());
    long seconds = Math.ceilDiv(length.toNanos(), 1_000_000_000L); // wrk takes no fractions.
    List<String> command =
        Cores.forLoad(
            List.of(
                wrk,
                "-t1",
                "-c" + CONNECTIONS,
                "-d" + seconds,
                "--timeout=30",
                "-s" + script,
                "http://127.0.0.1:" + server.port()));

    double before = server.cpuMicros();
    String output = Tools.run(command);
    double cpu = server.cpuMicros() - before;

    Matcher totals = TOTALS.matcher(output);
    if (!totals.find() || totals.group(1).equals("0") || !totals.group(4).equals("0")) {
      throw new IOException("wrk saw errors:\n" + output);
    }
    long requests = Long.parseLong(totals.group(1));
    // Each connection may have been stopped inside a reply.
    if (Math.abs(Long.parseLong(totals.group(2)) / replyBytes - requests) > CONNECTIONS) {
      throw new IOException("replies under load were not " + replyBytes + " bytes:\n" + output);
    }
    return new double[] {cpu / requests, Double.parseDouble(totals.group(3)) / requests};
  }

  private static String luaString(String text) {
    return text.replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("\r", "\\r")
        .replace("\n", "\\n");
  }

  // With format replaced and no request function, wrk calls no Lua while it runs.
  private String script() {
    return """
    wrk.format = function() return string.rep("%s", %d) end
    done = function(s)
      local e = s.errors
      print("totals " .. string.format("%%d %%d %%d %%d", s.requests, s.bytes, s.duration,
        e.connect + e.read + e.write + e.status + e.timeout))
    end
    """
        .formatted(luaString(request), depth);
  }
}
