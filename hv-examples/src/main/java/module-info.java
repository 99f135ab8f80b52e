import org.jspecify.annotations.NullMarked;

/** The {@code hv} command and its example programs. */
@NullMarked
module io.hv.examples {
  requires info.picocli;
  requires io.hv.http;
  requires org.slf4j;
  requires tools.jackson.databind;

  opens io.hv.examples to
      info.picocli,
      tools.jackson.databind;
}
