package io.hv.endurance;

import static io.hv.endurance.Visit.head;

import io.hv.endurance.Crowd.Habit;
import io.hv.endurance.Crowd.Manner;
import java.util.ArrayList;
import java.util.List;

/** Stops a busy server: what it has begun it finishes, and it exits without needing its grace. */
final class Sigterm {
  private static final int KILLED_BY_SIGTERM = 128 + 15;
  private static final Habit BUSY =
      new Habit("", head("GET /hello").repeat(100), Long.MAX_VALUE, Manner.READS);

  private Sigterm() {}

  static String underLoad(Child child, Scale scale) throws Exception {
    List<Visit> uploads = new ArrayList<>();
    try (Crowd crowd = new Crowd(BUSY);
        Visit socket = new Visit(child, false);
        Visit events = new Visit(child, true)) {
      socket.send(Visit.UPGRADE).readHead(101);
      events.send(head("GET /events")).readThrough("first");
      for (int i = 0; i < scale.uploads(); i++) {
        uploads.add(new Visit(child, i % 2 == 1));
        String request = head("POST /count", "Content-Length: 4", "Expect: 100-continue");
        uploads.getLast().send(request).readHead(100);
      }
      crowd.gather(child.port(false), null, scale.uploads());

      long start = System.nanoTime();
      child.terminate();
      String close = socket.read(4);
      Check.equal(0x88, (int) close.charAt(0));
      Check.equal(1001, close.charAt(2) << 8 | close.charAt(3));
      events.readThrough("\r\n0\r\n\r\n");
      for (Visit upload : uploads) {
        try (upload) {
          Check.equal("got 4", upload.send("body").reply());
        }
      }
      Check.equal(KILLED_BY_SIGTERM, child.awaitExit());
      long millis = (System.nanoTime() - start) / 1_000_000;
      return "%d uploads finished, exit after %d ms".formatted(uploads.size(), millis);
    }
  }
}
