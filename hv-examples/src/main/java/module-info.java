import org.jspecify.annotations.NullMarked;

/** The {@code hv} command and its example programs. */
@NullMarked
module io.hv.examples {
  requires info.picocli;
  requires io.hv.time;
  requires org.slf4j;
  requires static org.jspecify;

  opens io.hv.examples to
      info.picocli;
}
