package io.hv.endurance;

import static io.hv.endurance.Crowd.Manner.NEVER_READS;
import static io.hv.endurance.Crowd.Manner.READS;
import static io.hv.endurance.Crowd.Manner.TRICKLES;
import static io.hv.endurance.Visit.head;

import io.hv.endurance.Crowd.Habit;
import io.hv.net.Tls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/**
 * The ways to overload a server. In each a {@link Bystander} has to be served throughout, and after
 * each the server has to have let go of every connection and descriptor.
 */
final class Overload {
  private interface Scenario {
    /** Returns what it saw, in words. */
    String run(Overload on) throws Exception;
  }

  private static final long FOR_EVER = Long.MAX_VALUE;
  private static final String OPEN_HEAD = "GET /hello HTTP/1.1\r\nHost: hv\r\nPadding: ";
  private static final String BLOCK = "x".repeat(65_000);
  private static final int UPLOAD_BLOCKS = (10 << 20) / BLOCK.length();

  private static final Habit TRICKLE = new Habit(OPEN_HEAD, "x", 0, TRICKLES);
  private static final Habit LONG_HEAD =
      new Habit(OPEN_HEAD + "x".repeat(32_000), "x", 0, TRICKLES);
  private static final Habit DEAF = new Habit(head("GET /large").repeat(100), "", 0, NEVER_READS);
  private static final Habit PIPELINE =
      new Habit("", head("GET /hello").repeat(400), FOR_EVER, READS);
  private static final Habit UPLOAD =
      new Habit(
          head("POST /count", "Content-Length: " + UPLOAD_BLOCKS * BLOCK.length()),
          BLOCK,
          UPLOAD_BLOCKS,
          READS);

  /** Nearly a mebibyte in fragments, of which the last never comes. */
  private static final Habit OPEN_MESSAGE =
      new Habit(Visit.UPGRADE + Visit.frame(0x01, BLOCK), Visit.frame(0, BLOCK), 15, READS);

  private static final Habit DEAF_SOCKET =
      new Habit(Visit.UPGRADE, Visit.frame(0x81, BLOCK), FOR_EVER, NEVER_READS);

  /** A whole record that begins a ClientHello of 32,000 bytes, and most of a second record. */
  private static final Habit OPEN_HELLO =
      new Habit(
          "\26\3\1\100\0\1\0\175\0" + "x".repeat(16_380) + "\26\3\1\75\4" + "x".repeat(15_000),
          "x",
          0,
          TRICKLES);

  private static final Map<String, Scenario> SCENARIOS = scenarios();
  static final List<String> NAMES = List.copyOf(SCENARIOS.keySet());

  private final Child child;
  private final Scale scale;

  private Overload(Child child, Scale scale) {
    this.child = child;
    this.scale = scale;
  }

  private static Map<String, Scenario> scenarios() {
    Map<String, Scenario> all = new LinkedHashMap<>();
    all.put("trickle", on -> on.besiege(TRICKLE, on.scale.crowd(), Expect.ALL_KEPT));
    all.put("long-heads", on -> on.besiege(LONG_HEAD, on.scale.crowd(), Expect.SOME_SHED));
    all.put("never-read", on -> on.besiege(DEAF, on.scale.heavyCrowd(), Expect.SOME_SHED));
    all.put("pipeline", on -> on.besiege(PIPELINE, on.scale.heavyCrowd(), Expect.EITHER));
    all.put("uploads", Overload::uploads);
    all.put(
        "ws-fragments", on -> on.besiege(OPEN_MESSAGE, on.scale.heavyCrowd(), Expect.SOME_SHED));
    all.put(
        "ws-never-read", on -> on.besiege(DEAF_SOCKET, on.scale.heavyCrowd(), Expect.SOME_SHED));
    all.put("tls-hellos", Overload::hellos);
    all.put("tls-long-heads", on -> on.besiegeSecurely(LONG_HEAD, on.scale.heavyCrowd()));
    all.put("tls-never-read", on -> on.besiegeSecurely(DEAF, on.scale.heavyCrowd() / 3));
    all.put("descriptors", Overload::exhaustDescriptors);
    all.put("resets", on -> on.watched(on::resets));
    all.put("shrinking-file", on -> on.watched(on::shrinkingFile));
    all.put("sigterm", on -> Sigterm.underLoad(on.child, on.scale));
    return all;
  }

  /** Whether the memory budget has to close some of a crowd. */
  private enum Expect {
    ALL_KEPT,
    SOME_SHED,
    EITHER
  }

  /** Returns what it saw, or throws. The last scenario leaves the server stopped. */
  static String run(String name, Child child, Scale scale) throws Exception {
    // The first visits load classes at both ends.
    Bystander.visit(child, false);
    Bystander.visit(child, true);
    long descriptors = child.sample().descriptors();
    String seen = Objects.requireNonNull(SCENARIOS.get(name), name).run(new Overload(child, scale));
    if (!name.equals(NAMES.getLast())) {
      Predicate<Sample> clean = now -> now.connections() == 0 && now.descriptors() <= descriptors;
      Check.eventually(() -> clean.test(child.sample()), "connections or descriptors were left");
    }
    child.checkLog();
    return seen;
  }

  private String watched(Callable<String> trouble) throws Exception {
    try (Bystander bystander = new Bystander(child)) {
      String seen = trouble.call();
      Bystander.Report report = bystander.finish();
      seen =
          "slowest of %d visits %d ms, at %d s; %s"
              .formatted(
                  report.visits(),
                  report.slowest().toMillis(),
                  report.slowestAt().toSeconds(),
                  seen);
      Check.that(report.slowest().compareTo(scale.patience()) <= 0, seen);
      return seen;
    }
  }

  private String besiege(Habit habit, int count, Expect expect) throws Exception {
    return besiege(habit, crowd -> crowd.gather(child.port(false), null, count), count, expect);
  }

  private String besiegeSecurely(Habit habit, int count) throws Exception {
    Tls tls = Tls.client(child.kit.tls());
    return besiege(
        habit, crowd -> crowd.gather(child.port(true), tls, count), count, Expect.EITHER);
  }

  private String hellos() throws Exception {
    int count = scale.crowd();
    return besiege(
        OPEN_HELLO, crowd -> crowd.gather(child.port(true), null, count), count, Expect.SOME_SHED);
  }

  private interface Arrival {
    void of(Crowd crowd) throws InterruptedException;
  }

  private String besiege(Habit habit, Arrival arrival, int count, Expect expect) throws Exception {
    return watched(
        () -> {
          try (Crowd crowd = new Crowd(habit)) {
            arrival.of(crowd);
            // A listener accepts in order, so after these the whole crowd is in the server's count.
            Bystander.visit(child, false);
            Bystander.visit(child, true);
            Thread.sleep(scale.hold());
            if (expect == Expect.SOME_SHED) {
              Check.eventually(() -> child.sample().connections() < count, "none was shed");
            }
            Sample peak = child.sample();
            Check.that(expect != Expect.ALL_KEPT || crowd.dropped() == 0, "some were shed");
            return "%d of %d open, %d MiB live"
                .formatted(peak.connections(), count, peak.heapKib() / 1024);
          }
        });
  }

  private String uploads() throws Exception {
    return watched(
        () -> {
          try (Crowd crowd = new Crowd(UPLOAD)) {
            crowd.gather(child.port(false), null, scale.uploads());
            Check.eventually(
                () -> crowd.statuses().values().stream().mapToInt(n -> n).sum() == scale.uploads(),
                "an upload got no answer");
            Map<String, Integer> statuses = crowd.statuses();
            Check.that(List.of("200", "503").containsAll(statuses.keySet()), "got " + statuses);
            try (Visit alone = new Visit(child, false)) {
              String body = BLOCK.repeat(UPLOAD_BLOCKS);
              Check.equal("got " + body.length(), alone.upload("POST /count", "a/b", body));
            }
            return "statuses " + statuses;
          }
        });
  }

  /** A connection from before is served meanwhile, and one that had to wait is served after. */
  private String exhaustDescriptors() throws Exception {
    try (Visit early = new Visit(child, false)) {
      early.get("/hello");
      Visit late;
      try (Crowd crowd = new Crowd(TRICKLE)) {
        crowd.gather(child.port(false), null, scale.descriptors());
        Check.eventually(() -> child.hasLogged("keeping new clients waiting"), "none ran out");
        late = new Visit(child, false).send(head("GET /hello"));
        Thread.sleep(scale.hold());
        Check.equal("hello", early.get("/hello"));
        Check.equal("unblocked", early.get("/blocking"));
      }
      try (late) {
        Check.equal("hello", late.reply());
      }
    }
    return watched(() -> "service resumed");
  }

  private String resets() throws IOException {
    List<String> paths = List.of("/files/huge", "/endless", "/large");
    for (int i = 0; i < scale.heavyCrowd(); i++) {
      Soak.resetInMidReply(new Visit(child, i % 10 == 0), paths.get(i % paths.size()));
    }
    return scale.heavyCrowd() + " resets";
  }

  private String shrinkingFile() throws IOException {
    child.kit.resize("shrinking", Kit.HUGE_FILE_BYTES);
    List<Visit> readers = new ArrayList<>();
    for (int i = 0; i < scale.uploads(); i++) {
      readers.add(new Visit(child, i % 2 == 1));
      readers.getLast().send(head("GET /files/shrinking")).readHead(200);
    }
    child.kit.resize("shrinking", 1000);
    for (Visit reader : readers) {
      try (reader) {
        Check.that(reader.readToEnd() < Kit.HUGE_FILE_BYTES, "a reply was padded to its length");
      }
    }
    return readers.size() + " replies cut short";
  }
}
