import org.jspecify.annotations.NullMarked;

/** HTTP/1.1 on the event loop. */
@NullMarked
module io.hv.http {
  requires transitive io.hv.net;
  requires org.slf4j;
  requires static transitive org.jspecify;

  exports io.hv.http;
}
