package app;

import io.hv.time.ManualTime;
import io.hv.time.TimeStamp;
import io.hv.timer.TimerQueue;
import java.time.Duration;

public final class Main {
  public static void main(String[] args) {
    ManualTime time = new ManualTime(TimeStamp.now());
    TimerQueue timers = new TimerQueue(time);
    timers.runAfter(Duration.ofSeconds(2), () -> System.out.println("second"));
    timers.runAfter(Duration.ofSeconds(1), () -> System.out.print("first "));
    time.advance(Duration.ofSeconds(2));
    timers.runDue();
  }
}
