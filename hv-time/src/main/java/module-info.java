import org.jspecify.annotations.NullMarked;

/** Time stamps, clocks and cron expressions. */
@NullMarked
module io.hv.time {
  requires static transitive org.jspecify;

  exports io.hv.time;
}
