package io.hv.bench.http;

import io.hv.bench.harness.Cores;
import io.hv.bench.harness.Cost;
import io.hv.bench.harness.Entrant;
import io.hv.bench.harness.Row;
import io.hv.bench.harness.Target;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A load of connections that each send a request {@code depth} times and wait for the replies.
 * Yields the {@link Cost} of a request.
 */
record Wrk(Call call, int depth, int connections) implements Row.Measurement {
  static final int CONNECTIONS = 256;
  private static final Pattern TOTALS = Pattern.compile("totals (\\d+) (\\d+) (\\d+)");

  Wrk(Call call, int depth) {
    this(call, depth, CONNECTIONS);
  }

  Row row(String name, String work, Target... targets) {
    return new Row(name, work, this, Cost.figures(targets));
  }

  @Override
  public double[] take(Entrant server, Duration length) throws Exception {
    String wrk =
        Tools.find("wrk").orElseThrow(() -> new IOException("wrk is missing: apt install wrk"));
    int replyBytes = Replies.check(server.port(), call, depth);
    Path script = Tools.scratch("load.lua");
    Files.writeString(script, script());
    long seconds = Math.ceilDiv(length.toNanos(), 1_000_000_000L); // wrk takes no fractions.
    List<String> command =
        Cores.forLoad(
            List.of(
                wrk,
                "-t1",
                "-c" + connections,
                "-d" + seconds,
                "--timeout=30",
                "-s" + script,
                "http://127.0.0.1:" + server.port()));
    return Cost.of(server, () -> replies(Tools.run(command), replyBytes));
  }

  /** Counts by bytes, since each connection may have been stopped inside a long reply. */
  private double replies(String output, int replyBytes) throws IOException {
    Matcher totals = TOTALS.matcher(output);
    if (!totals.find() || totals.group(1).equals("0") || !totals.group(3).equals("0")) {
      throw new IOException("wrk saw errors:\n" + output);
    }
    double replies = Double.parseDouble(totals.group(2)) / replyBytes;
    if (Math.abs(replies - Long.parseLong(totals.group(1))) > connections) {
      throw new IOException("replies under load were not " + replyBytes + " bytes:\n" + output);
    }
    return replies;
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
      print("totals " .. string.format("%%d %%d %%d", s.requests, s.bytes,
        e.connect + e.read + e.write + e.status + e.timeout))
    end
    """
        .formatted(luaString(call.request()), depth);
  }
}
