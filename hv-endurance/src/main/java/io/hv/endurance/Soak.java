package io.hv.endurance;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Mixed traffic in rounds, every reply checked. A round opens a connection for each kind of use at
 * once. Those stay open for some rounds, and then end by a close or a reset.
 */
final class Soak {
  private interface Use {
    void on(Visit visit) throws IOException;
  }

  static final int SAMPLES = 40;

  /** One connection in so many is over TLS. It shares no factor with the number of uses. */
  private static final int TLS_EVERY = 7;

  private static final int ROUNDS_OPEN = 8;
  private static final String UPLOAD = "u".repeat(100_000);
  private static final String MESSAGE = "m".repeat(2000);
  private static final String PART = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n";

  private static final List<Use> USES =
      List.of(
          visit -> Check.equal("hellohello", visit.get("/hello") + visit.get("/hello")),
          visit -> Check.equal("unblocked", visit.get("/blocking")),
          visit -> Check.equal(Kit.SMALL_FILE_BYTES, visit.get("/files/small").length()),
          visit -> Check.equal("got 100000", visit.upload("POST /count", "a/b", UPLOAD)),
          visit -> Check.equal("got 100000", visit.upload("PUT /save", "a/b", UPLOAD)),
          visit ->
              Check.equal(
                  "got 2",
                  visit.upload(
                      "POST /parts", "multipart/form-data; boundary=b", PART + PART + "--b--")),
          visit -> visit.send(Visit.head("GET /events")).readThrough("first"),
          visit -> {
            visit.send(Visit.UPGRADE).readHead(101);
            Check.equal(MESSAGE, visit.send(Visit.frame(0x81, MESSAGE)).read(2004).substring(4));
          },
          visit -> resetInMidReply(visit, "/files/huge"),
          visit -> resetInMidReply(visit, "/endless"),
          visit -> visit.send(Visit.head("PUT /save", "Content-Length: 9") + "half").reset(),
          visit -> visit.send(Visit.head("GET /slow")).reset());

  private final Child child;
  private final Queue<Visit> open = new ArrayDeque<>();
  private int opened;
  private int ended;

  Soak(Child child) {
    this.child = child;
  }

  static void resetInMidReply(Visit visit, String path) throws IOException {
    visit.send(Visit.head("GET " + path)).readHead(200);
    visit.read(10_000);
    visit.reset();
  }

  /** Returns so many samples, with the given number of rounds before each. */
  List<Sample> run(int count, long rounds, Duration period, Consumer<Sample> progress)
      throws Exception {
    List<Sample> samples = new ArrayList<>();
    long due = System.nanoTime();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      while (samples.size() < count) {
        for (long i = 0; i < rounds; i++) {
          round(threads);
          due += period.toNanos();
          Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
        }
        samples.add(child.sample());
        progress.accept(samples.getLast());
      }
    } finally {
      endAllBut(0);
    }
    Check.eventually(() -> child.sample().connections() == 0, "connections were left open");
    child.checkLog();
    return samples;
  }

  int connections() {
    return opened;
  }

  private void round(ExecutorService threads) throws Exception {
    endAllBut(ROUNDS_OPEN * USES.size());
    List<Callable<Visit>> visits = new ArrayList<>();
    for (Use use : USES) {
      boolean secure = opened++ % TLS_EVERY == 0;
      visits.add(
          () -> {
            Visit visit = new Visit(child, secure);
            use.on(visit);
            return visit;
          });
    }
    for (Future<Visit> visit : threads.invokeAll(visits)) {
      open.add(visit.get());
    }
  }

  private void endAllBut(int count) throws IOException {
    while (open.size() > count) {
      Visit oldest = open.remove();
      if (ended++ % 5 == 0 && oldest.isOpen()) {
        oldest.reset();
      } else {
        oldest.close();
      }
    }
  }
}
