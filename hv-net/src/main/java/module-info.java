import org.jspecify.annotations.NullMarked;

/** TCP, TLS and UDP on the event loop. */
@NullMarked
module io.hv.net {
  requires transitive io.hv.loop;
  requires org.slf4j;

  exports io.hv.net;
}
