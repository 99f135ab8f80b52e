package io.hv.examples;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds the logger apart, so that Log4j starts with the first line and not before a server. */
final class Logging {
  static final Logger log = LoggerFactory.getLogger("io.hv.examples");

  private Logging() {}
}
