package io.hv.http.client;

import io.hv.http.HttpClientException;
import io.hv.http.HttpClientException.Stage;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.ReverseProxy;
import io.hv.http.body.Loops;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * A proxy's upstreams as one loop sees them: whose turn it is, and which are down. {@link #forward}
 * works from any thread; the rest belongs to the loop.
 */
public final class Upstreams {
  /** What a proxy's builder held, beyond the settings of connections. */
  public record Rules(
      List<Origin> origins, Duration skipFor, boolean keepHost, boolean trustForwarded) {}

  private static final long LOG_INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

  final Agent agent;
  final Rules rules;
  private final long[] skipUntilNanos;
  private final long[] quietUntilNanos;

  /** Whether each has failed to connect, and has not answered since. */
  private final boolean[] suspect;

  private int turn;

  public Upstreams(Agent agent, Rules rules) {
    this.agent = agent;
    this.rules = rules;
    skipUntilNanos = new long[rules.origins().size()];
    Arrays.fill(skipUntilNanos, agent.loop.turnNanoTime() - LOG_INTERVAL_NANOS);
    quietUntilNanos = skipUntilNanos.clone();
    suspect = new boolean[skipUntilNanos.length];
  }

  public Reply forward(Request request) {
    Forwarding forwarding = new Forwarding(this, request);
    Loops.run(agent.loop, forwarding::start);
    return Reply.later(forwarding.reply);
  }

  /** Returns the index of the next upstream to try, one that is up if possible, or else -1. */
  int choose(BitSet tried) {
    long now = agent.loop.turnNanoTime();
    int count = skipUntilNanos.length;
    int lastResort = -1;
    for (int step = 0; step < count; step++) {
      int index = (turn + step) % count;
      if (tried.get(index)) {
        continue;
      }
      if (now - skipUntilNanos[index] >= 0) {
        turn = index + 1;
        if (suspect[index]) {
          // Finding a silent host still dead takes a whole connectTimeout, so one request does it.
          skip(index, now);
        }
        return index;
      }
      if (lastResort < 0 || skipUntilNanos[index] - skipUntilNanos[lastResort] < 0) {
        lastResort = index;
      }
    }
    return lastResort;
  }

  private void skip(int index, long nowNanos) {
    suspect[index] = true;
    skipUntilNanos[index] = nowNanos + rules.skipFor().toNanos();
  }

  /** Gives an upstream its turns back. */
  void onAnswer(int index) {
    if (suspect[index]) {
      suspect[index] = false;
      skipUntilNanos[index] = agent.loop.turnNanoTime();
    }
  }

  /** Notes a failure, and logs it unless that upstream has just had a line. */
  void onFailure(int index, HttpClientException failure) {
    long now = agent.loop.turnNanoTime();
    if (failure.stage() == Stage.CONNECT) {
      skip(index, now);
    }
    if (now - quietUntilNanos[index] >= 0) {
      quietUntilNanos[index] = now + LOG_INTERVAL_NANOS;
      LoggerFactory.getLogger(ReverseProxy.class).warn("{}", failure.getMessage());
    }
  }
}
