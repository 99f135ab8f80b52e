package io.hv.loop;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;

/** The last stop of a throw that nobody has handled. */
final class Errors {
  private Errors() {}

  /** Logs it, or prints it if SLF4J has no back end, where a bug would leave no trace. */
  static void log(Throwable error, String pattern, Object... details) {
    // Unlike concatenation, this survives a detail whose toString throws.
    String what = MessageFormatter.arrayFormat(pattern, details, error).getMessage();
    Logger logger = LoggerFactory.getLogger(EventLoop.class);
    if (logger instanceof NOPLogger) {
      synchronized (System.err) {
        System.err.print(what + ": ");
        error.printStackTrace(System.err);
      }
    } else {
      logger.error(what, error);
    }
  }
}
