package io.hv.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Work from another thread meets a loop that is about to sleep. */
@JCStressTest
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "The task and the timer both ran.")
@Outcome(expect = FORBIDDEN, desc = "The loop slept with work waiting.")
@State
public class NoLostWakeUpOnLoop {
  @Actor
  public void submit(ZZ_Result result) {
    Dither.upTo(2_000);
    result.r1 = LiveLoop.runs(LiveLoop.LOOP);
    Dither.upTo(2_000);
    result.r2 = LiveLoop.runs(task -> LiveLoop.LOOP.runAfter(Duration.ZERO, task));
  }
}
