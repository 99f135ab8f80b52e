package io.hv.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamTest extends LiveSimulation {
  /** HTTP/1.0 has no chunks, so the body is the events alone. */
  private static final String BARE = "GET /events HTTP/1.0\r\n\r\n";

  private static final String CHUNKED = RawClient.head("GET /events");
  private static final String KIBIBYTE = "x".repeat(1016);

  private final List<String> heard = new ArrayList<>();
  private EventStream stream;

  private class Noting implements EventStream.Listener {
    @Override
    public void onOpen(EventStream events) {
      stream = events;
      heard.add("open");
    }

    @Override
    public void onWritable(EventStream events) {
      heard.add("writable");
    }

    @Override
    public void onClose(EventStream events) {
      heard.add("close");
    }
  }

  private Peer open(String request) {
    routes.get("/events", _ -> Response.events(new Noting()));
    return connect(request);
  }

  @Test
  void headComesBeforeAnyEventAndCloseEndsOnlyTheResponse() {
    Peer peer = open(CHUNKED);
    assertThat(peer.head)
        .contains("Content-Type: text/event-stream\r\n", "Cache-Control: no-cache\r\n");

    stream.send("a");
    stream.close();
    assertThat(stream.send("b")).isFalse();
    passASecond();
    assertThat(peer.take()).isEqualTo("9\r\ndata: a\n\n\r\n0\r\n\r\n");
    assertThat(heard).containsExactly("open", "close");

    peer.send(CHUNKED);
    passASecond();
    assertThat(peer.take()).startsWith("HTTP/1.1 200");
  }

  @Test
  void dataIsSplitIntoLinesAtEveryKindOfBreak() {
    Peer peer = open(BARE);

    stream.retryAfter(ofMillis(1500));
    stream.send("price", " a\r\nb\rc\n\nid: 9\n", "7");
    stream.send("");
    stream.send("é");
    passASecond();

    assertThat(peer.take())
        .isEqualTo(
            """
            retry: 1500

            event: price
            id: 7
            data:  a
            data: b
            data: c
            data:\s
            data: id: 9
            data:\s

            data:\s

            data: Ã©

            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\nb", "a\r", "a\0"})
  void nameOrIdThatWouldBreakItsLineIsRefused(String text) {
    Peer peer = open(BARE);

    assertThatIllegalArgumentException().isThrownBy(() -> stream.send(text, "data"));
    assertThatIllegalArgumentException().isThrownBy(() -> stream.send("name", "data", text));

    passASecond();
    assertThat(peer.take()).isEmpty();
    assertThat(stream.isOpen()).isTrue();
  }

  @Test
  void commentGoesOnlyAfterFifteenQuietSecondsAndNoTimeoutEndsTheStream() {
    Peer peer = open(BARE);
    sim.runFor(ofSeconds(10));
    stream.send("a");
    sim.runFor(ofSeconds(14));
    assertThat(peer.take()).isEqualTo("data: a\n\n");

    sim.runFor(ofHours(1));

    assertThat(peer.take()).isEqualTo(":\n\n".repeat(240));
  }

  @Test
  void clientThatLeavesEndsTheStreamAndItsTimers() {
    Peer peer = open(BARE);
    stream.runEvery(ofMillis(400), () -> stream.send("tick"));
    passASecond();
    assertThat(peer.take()).isEqualTo("data: tick\n\n".repeat(2));

    peer.tcp.close();

    assertThat(lastingTimers()).isZero();
    assertThat(heard).containsExactly("open", "close");
    assertThat(stream.send("late")).isFalse();
  }

  @Test
  void headRequestOpensNoStream() {
    Peer peer = open(RawClient.head("HEAD /events"));
    sim.runFor(ofMinutes(1));

    assertThat(peer.head).contains("text/event-stream");
    assertThat(peer.take()).isEmpty();
    assertThat(heard).isEmpty();
  }

  @Test
  void senderThatWatchesWritabilityIsHeldBackAndLosesNothing() {
    int total = 10_000;
    class Pouring extends Noting {
      int sent;

      @Override
      public void onOpen(EventStream events) {
        stream = events;
      }

      @Override
      public void onWritable(EventStream events) {
        while (sent < total && events.isWritable()) {
          events.send(KIBIBYTE);
          sent++;
        }
      }
    }
    Pouring source = new Pouring();
    routes.get("/events", _ -> Response.events(source));
    Peer peer = connect(BARE);
    peer.tcp.pauseReading();

    stream.loop().execute(() -> source.onWritable(stream));
    sim.runFor(ofSeconds(5));
    assertThat(source.sent).isBetween(1024, 2048);
    peer.tcp.resumeReading();
    sim.runFor(ofSeconds(5));

    assertThat(peer.take().equals(("data: " + KIBIBYTE + "\n\n").repeat(total))).isTrue();
  }

  @Test
  void clientThatFallsTooFarBehindIsCutOffWithoutACleanEnd() {
    Peer peer = open(CHUNKED);
    peer.tcp.pauseReading();

    int sent = 0;
    while (sent < 200 && stream.send(KIBIBYTE.repeat(100))) {
      sent++;
      sim.runFor(ofMillis(10));
    }
    peer.tcp.resumeReading();
    passASecond();

    assertThat(sent).isBetween(80, 110);
    assertThat(heard).endsWith("close");
    assertThat(peer.closed).isTrue();
    assertThat(peer.take().endsWith("0\r\n\r\n")).isFalse();
  }

  @Test
  void shutdownEndsTheStreamAtOnceAfterItsLastWords() {
    routes.get(
        "/events",
        request -> {
          request.serverStopping().thenRun(() -> heard.add("sent " + stream.send("bye")));
          return Response.events(new Noting());
        });
    Peer peer = connect(CHUNKED);

    CompletableFuture<Void> stopped = server().shutdown(ofHours(1));
    passASecond();

    assertThat(stopped).isCompleted();
    assertThat(heard).containsExactly("open", "sent true", "close");
    assertThat(peer.take()).isEqualToIgnoringCase("b\r\ndata: bye\n\n\r\n0\r\n\r\n");
  }

  @Test
  void listenerThatThrowsIsReportedAndLosesItsConnection() {
    routes.get(
        "/events",
        _ ->
            Response.events(
                new Noting() {
                  @Override
                  public void onOpen(EventStream events) {
                    throw new IllegalStateException("no feed");
                  }
                }));

    assertThatThrownBy(() -> connect(CHUNKED)).hasMessageContaining("no feed");
    passASecond();

    assertThat(heard).containsExactly("close");
    assertThat(server().connectionCount()).isZero();
  }
}
