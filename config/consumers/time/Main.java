package app;

import io.hv.time.Cron;
import io.hv.time.TimeStamp;
import java.time.Instant;
import java.time.ZoneOffset;

public final class Main {
  public static void main(String[] args) {
    Cron nightly = Cron.parse("30 2 * * *", ZoneOffset.UTC);
    System.out.println(nightly.next(TimeStamp.of(Instant.EPOCH)).orElseThrow().toFormattedString());
  }
}
