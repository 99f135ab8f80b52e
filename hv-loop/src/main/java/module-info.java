import org.jspecify.annotations.NullMarked;

/** The event loop, on epoll or NIO. */
@NullMarked
@SuppressWarnings("module") // The modules that it exports to are built after it.
module io.hv.loop {
  requires transitive io.hv.timer;
  requires org.jctools.core;
  requires org.jctools.core.jdk11;
  requires org.slf4j;

  exports io.hv.loop;
  exports io.hv.loop.driver to
      io.hv.net,
      io.hv.sim;
}
