import org.jspecify.annotations.NullMarked;

/** A sorted queue of exact timers that starts no thread. */
@NullMarked
module io.hv.timer {
  requires transitive io.hv.time;
  requires static transitive org.jspecify;

  exports io.hv.timer;
}
