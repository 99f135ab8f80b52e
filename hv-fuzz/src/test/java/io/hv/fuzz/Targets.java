package io.hv.fuzz;

import io.hv.http.content.RangeTarget;
import io.hv.http.websocket.FrameTarget;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Every target, under the name that {@code -Dfuzz.targets} takes. */
enum Targets {
  REQUEST(MessageTarget::requests),
  RESPONSE(MessageTarget::responses),
  CHUNKS(ChunkTarget::new),
  NETTY(NettyTarget::new),
  SERVER(ServerTarget::new),
  CLIENT(ClientTarget::new),
  MULTIPART(MultipartTarget::new),
  QUERY(QueryTarget::new),
  COOKIES(CookieTarget::new),
  RANGES(RangeTarget::new),
  WEBSOCKET(FrameTarget::new),
  FRAMINGS(FramingTarget::new),
  CRON(CronTarget::new);

  @SuppressWarnings("ImmutableEnumChecker") // Each is a constructor or a static method.
  private final Supplier<Target> factory;

  Targets(Supplier<Target> factory) {
    this.factory = factory;
  }

  static Targets named(String name) {
    return Arrays.stream(values())
        .filter(target -> target.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no target " + name + ": choose from " + List.of(values())));
  }

  Target create() {
    return factory.get();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
