package io.hv.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.hv.timer.Timer;
import java.time.Duration;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Another thread sets a timer on a running loop, and cancels it as it falls due. */
@JCStressTest
@Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "Cancelled, and never ran.")
@Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "Too late to cancel, and ran once.")
@Outcome(expect = FORBIDDEN, desc = "Ran though cancelled, ran twice, or was lost.")
@State
public class NoRunAfterCancelOnLoop {
  private int runs;

  @Actor
  public void cancel(II_Result result) {
    Timer timer = LiveLoop.LOOP.runAfter(Duration.ZERO, () -> runs++);
    Dither.upTo(40_000);
    result.r1 = timer.cancel() ? 1 : 0;
    // Timers run in order, so once a later one has run, the first has had its chance.
    result.r2 = LiveLoop.runs(task -> LiveLoop.LOOP.runAfter(Duration.ZERO, task)) ? runs : -1;
  }
}
