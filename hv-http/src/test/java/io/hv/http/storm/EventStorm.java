package io.hv.http.storm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.hv.http.EventStream;
import io.hv.http.HttpClient;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.Router;
import io.hv.net.Buffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Server-sent events, read by {@link HttpClient}: they come whole and in order. */
final class EventStorm {
  private final Storm storm;
  private final List<Speech> speeches = new ArrayList<>();

  EventStorm(Storm storm) {
    this.storm = storm;
  }

  void start() {
    Router routes = new Router().get("/", _ -> Response.events(ofMillis(150), new Feed()));
    String url = storm.tuning.url("http", Site.open(storm, routes));
    HttpClient client = Site.client(storm, storm.loops("user"));
    for (int count = storm.dice.between(1, 3); count > 0; count--) {
      storm.sometime(() -> client.stream(Request.get(url)).whenComplete(new Reader()::begin));
    }
  }

  private final class Feed implements EventStream.Listener {
    private final Speech speech = new Speech(storm.tuning.content(), speeches);
    private Ledger.@Nullable Promise closed;
    private boolean waitsForRoom;

    @Override
    public void onOpen(EventStream events) {
      closed = storm.ledger.expect("the close of feed " + speech.number);
      events.send(String.valueOf(speech.number));
      events.runEvery(ofSeconds(20), this::checkOpen);
      sendLater(events);
      storm.maybeThrow(8);
    }

    private void sendLater(EventStream events) {
      Duration pause = storm.dice.time(ofMillis(200));
      storm.after(pause, () -> send(events));
    }

    private void send(EventStream events) {
      while (!speech.isOver()
          && speech.sayMore(storm.dice, data -> events.send(new String(data, US_ASCII)))) {
        if (!events.isWritable()) {
          waitsForRoom = true;
          return;
        }
        if (storm.dice.oneIn(3)) {
          sendLater(events);
          return;
        }
      }
      events.close();
    }

    @Override
    public void onWritable(EventStream events) {
      checkOpen();
      if (waitsForRoom) {
        waitsForRoom = false;
        send(events);
      }
      storm.maybeThrow(8);
    }

    @Override
    public void onClose(EventStream events) {
      closed.keep("closed");
      storm.maybeThrow(8);
    }

    private void checkOpen() {
      storm.ledger.check(!closed.isKept(), "feed %d was called after its close", speech.number);
    }
  }

  private final class Reader {
    private final Ledger.Promise over = storm.ledger.expect("the end of a reader of events");
    private final Hearing hearing = new Hearing(storm.ledger, speeches);
    private final Buffer unread = Buffer.create();

    void begin(@Nullable Response response, @Nullable Throwable failure) {
      if (response == null) {
        end(failure);
      } else if (response.status() == 200) {
        Sink.drain(storm, response.body(), "events", this::read).whenComplete((_, e) -> end(e));
      } else {
        response.body().discard();
        end(response);
      }
    }

    private void read(byte[] piece) {
      int searched = unread.readableBytes();
      unread.writeBytes(piece);
      for (int end; (end = unread.indexOf((byte) '\n', searched)) >= 0; searched = 0) {
        String line = unread.readString(end + 1).strip();
        if (line.startsWith("data:")) {
          hearing.hearMessage(line.substring("data:".length()).strip().getBytes(US_ASCII));
        }
      }
    }

    private void end(@Nullable Object failure) {
      over.keep(failure);
      // A shutdown ends a feed cleanly, without the events that had found no room.
      if (failure == null && !storm.has(Fault.SHUTDOWNS)) {
        hearing.endCleanly();
      }
      if (failure != null || !hearing.isWhole()) {
        storm.excuse("a feed", failure + " after " + hearing);
      }
    }
  }
}
