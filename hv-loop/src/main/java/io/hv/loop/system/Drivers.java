package io.hv.loop.system;

import io.hv.loop.driver.Driver;
import io.hv.loop.epoll.EpollDriver;
import io.hv.loop.nio.NioDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** Opens drivers on real time and real sockets. Safe on any thread. */
public final class Drivers {
  private static final AtomicBoolean advised = new AtomicBoolean();

  private Drivers() {}

  /**
   * Opens the driver that {@code -Dhv.driver} names, or else the fastest that can be had.
   *
   * @throws IllegalStateException if the property names one that is unknown or cannot be had
   * @throws UncheckedIOException if descriptors have run out
   */
  public static Driver open() {
    return open(System.getProperty("hv.driver", ""));
  }

  /**
   * Opens {@code epoll} or {@code nio}, in any letter case; a blank name leaves the choice open.
   */
  public static Driver open(String name) {
    Choice choice = Choice.of(name, Platform.current());
    if (choice.advice() != null && !advised.getAndSet(true)) {
      LoggerFactory.getLogger(Drivers.class).info(choice.advice());
    }
    try {
      return choice.epoll() ? EpollDriver.open() : NioDriver.open();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot open an event loop: " + e.getMessage(), e);
    }
  }
}
