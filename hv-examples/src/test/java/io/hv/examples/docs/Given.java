package io.hv.examples.docs;

/** What a fragment of code in the docs may use without declaring it. */
final class Given {
  /** A package's import hides a module's, so Timer and Buffer are hv's and not the JDK's. */
  static final String IMPORTS =
      """
      import module java.base;
      import io.hv.http.*;
      import io.hv.loop.*;
      import io.hv.net.*;
      import io.hv.sim.*;
      import io.hv.time.*;
      import io.hv.timer.*;
      import org.junit.jupiter.api.*;
      import static java.nio.charset.StandardCharsets.*;
      import static java.time.Duration.*;
      import static org.assertj.core.api.Assertions.*;
      """;

  /** They are inherited, so a fragment is free to declare the same names itself. */
  static final String FIELDS =
      """
      Runnable task;
      Duration delay, period;
      ZoneId zone;
      Path file;
      org.slf4j.Logger log;
      TimeStamp now;
      ManualTime time;
      Timer timer;
      TimerQueue timers;
      EventLoop loop;
      EventLoopGroup loops;
      Simulation sim;
      TcpConnection connection;
      ConnectionHandler handler;
      Router routes;
      Request request;
      """;

  private Given() {}
}
