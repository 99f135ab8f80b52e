package io.hv.loop.system;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which driver to open, and what to tell a user who could have had a faster one. */
record Choice(boolean epoll, @Nullable String advice) {
  static Choice of(String name, Platform platform) {
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "" -> fastest(platform);
      case "epoll" -> forcedEpoll(platform);
      case "nio" -> new Choice(false, null);
      default ->
          throw new IllegalStateException(
              "-Dhv.driver=" + name + " names no driver: use epoll or nio, or leave it out");
    };
  }

  private static Choice fastest(Platform platform) {
    if (platform.suitsEpoll() && !platform.nativeAccess()) {
      String flag = platform.nativeAccessFlag();
      return new Choice(false, "using the nio driver; start java with " + flag + " for epoll");
    }
    return new Choice(platform.suitsEpoll(), null);
  }

  private static Choice forcedEpoll(Platform platform) {
    if (!platform.suitsEpoll()) {
      throw new IllegalStateException(
          "-Dhv.driver=epoll needs Linux on x86-64 or arm64, not %s on %s: use nio"
              .formatted(platform.os(), platform.architecture()));
    }
    if (!platform.nativeAccess()) {
      throw new IllegalStateException(
          "-Dhv.driver=epoll needs native access: start java with " + platform.nativeAccessFlag());
    }
    return new Choice(true, null);
  }
}
