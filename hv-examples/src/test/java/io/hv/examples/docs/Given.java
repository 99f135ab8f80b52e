package io.hv.examples.docs;

import java.util.List;
import java.util.stream.Collectors;

/** What a fragment of code in the docs may use without declaring it. */
final class Given {
  private static final List<String> TYPES =
      List.of(
          "io.hv.time.TimeStamp",
          "io.hv.timer.Timer",
          "io.hv.loop.EventLoop",
          "io.hv.sim.Simulation",
          "io.hv.net.TcpServer",
          "io.hv.http.Router");

  /** A package's import hides a module's, so Timer and Buffer are hv's and not the JDK's. */
  static final String IMPORTS =
      """
      import module java.base;
      import org.junit.jupiter.api.*;
      import static java.nio.charset.StandardCharsets.*;
      import static java.time.Duration.*;
      import static org.assertj.core.api.Assertions.*;
      """
          + TYPES.stream()
              .filter(Given::exists)
              .map(type -> "import " + type.replaceAll("\\w+$", "*;"))
              .collect(Collectors.joining());

  /** They are inherited, so a fragment is free to declare the same names itself. */
  static final String FIELDS =
      """
      Runnable task;
      java.time.Duration delay, period;
      java.time.ZoneId zone;
      java.nio.file.Path file;
      org.slf4j.Logger log;
      """
          + """
          io.hv.time.TimeStamp now;
          io.hv.time.ManualTime time;
          io.hv.timer.Timer timer;
          io.hv.timer.TimerQueue timers;
          io.hv.loop.EventLoop loop;
          io.hv.loop.EventLoopGroup loops;
          io.hv.sim.Simulation sim;
          io.hv.net.TcpConnection connection;
          io.hv.net.ConnectionHandler handler;
          io.hv.http.Router routes;
          io.hv.http.Request request;
          """
              .lines()
              .filter(field -> exists(field.substring(0, field.indexOf(' '))))
              .collect(Collectors.joining());

  private Given() {}

  private static boolean exists(String type) {
    return ClassLoader.getSystemResource(type.replace('.', '/') + ".class") != null;
  }
}
