package io.hv.net;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Locale;

/** How addresses, times and causes read in messages. */
final class Text {
  private Text() {}

  static String of(SocketAddress address) {
    if (address instanceof InetSocketAddress inet) {
      String host = inet.getHostString();
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + inet.getPort();
    }
    return address.toString();
  }

  static String of(Duration time) {
    return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }

  /** Returns a cause as the end of a sentence. */
  static String of(Throwable cause) {
    String message = cause.getMessage();
    if (message == null || message.length() < 2) {
      return cause.toString();
    }
    boolean startsWithAWord = Character.isLowerCase(message.charAt(1));
    return startsWithAWord
        ? Character.toLowerCase(message.charAt(0)) + message.substring(1)
        : message;
  }
}
