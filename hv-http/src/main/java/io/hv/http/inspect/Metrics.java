package io.hv.http.inspect;

import io.hv.http.server.Traffic;
import io.hv.loop.LoopStats;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Writes a server's figures in Prometheus's text format, one series for each loop. */
public final class Metrics {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private record Sample(String labels, LoopStats loop, Traffic http) {}

  private final StringBuilder text = new StringBuilder();
  private final Sample[] samples;

  private Metrics(List<Traffic> loops) {
    samples = new Sample[loops.size()];
    for (int i = 0; i < samples.length; i++) {
      Traffic traffic = loops.get(i);
      // Names need not differ, and series must.
      String labels = "{loop=\"" + i + "\",name=\"" + escape(traffic.loop().name()) + "\"}";
      samples[i] = new Sample(labels, traffic.loop().stats(), traffic);
    }
  }

  public static String of(List<Traffic> loops) {
    return new Metrics(loops).write();
  }

  private String write() {
    gauge(
        "hv_loop_uptime_seconds", "Time since the loop was made.", s -> seconds(s.loop.elapsed()));
    counter("hv_loop_busy_seconds_total", "Time spent working.", s -> seconds(s.loop.busy()));
    gauge("hv_loop_pending_timers", "Timers that will run.", s -> s.loop.pendingTimers());
    gauge("hv_loop_queued_tasks", "Tasks that wait for their turn.", s -> s.loop.queuedTasks());

    String lateness = "hv_loop_timer_lateness_seconds";
    describe(lateness, "summary", "Time from a timer's deadline to its start.");
    series(lateness + "_sum", s -> seconds(s.loop.totalLateness()));
    series(lateness + "_count", s -> s.loop.timerRuns());
    gauge(
        "hv_loop_timer_lateness_max_seconds",
        "The latest that a timer has started.",
        s -> seconds(s.loop.maxLateness()));

    gauge("hv_http_connections", "Open connections.", s -> s.http.connections());
    counter("hv_http_requests_total", "Requests received.", s -> s.http.requests());
    return text.toString();
  }

  private void gauge(String name, String help, Function<Sample, Number> value) {
    describe(name, "gauge", help);
    series(name, value);
  }

  private void counter(String name, String help, Function<Sample, Number> value) {
    describe(name, "counter", help);
    series(name, value);
  }

  private void describe(String name, String type, String help) {
    text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n".formatted(name, help, type));
  }

  private void series(String name, Function<Sample, Number> value) {
    for (Sample sample : samples) {
      text.append(name).append(sample.labels).append(' ').append(value.apply(sample)).append('\n');
    }
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }

  private static String escape(String label) {
    return label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
