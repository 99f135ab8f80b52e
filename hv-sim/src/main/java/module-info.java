import org.jspecify.annotations.NullMarked;

/** Runs loops, servers and clients on simulated time and a simulated network. */
@NullMarked
module io.hv.sim {
  requires transitive io.hv.loop;

  exports io.hv.sim;
}
