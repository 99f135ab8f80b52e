package io.hv.loop.epoll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What only the epoll driver has to get right by itself. */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
final class DescriptorsTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private Driver driver;
  private Listener listener;
  private Socket client;
  private Socket server;

  @BeforeEach
  void connect() throws IOException {
    driver = EpollDriver.open();
    listener = driver.listen(ANY_PORT, Map.of());
    client = driver.connect(listener.localAddress(), Map.of());
    server =
        await()
            .pollDelay(Duration.ZERO)
            .pollInSameThread()
            .until(() -> listener.accept(driver), Objects::nonNull);
    List.of(listener, client, server).forEach(channel -> channel.watch((_, _) -> {}));
  }

  @AfterEach
  void close() {
    driver.close();
  }

  @Test
  void everyDescriptorIsClosedOnExec() throws IOException {
    EventFd event = new EventFd();
    TimerFd timer = new TimerFd();
    int epoll = Libc.epollCreate();
    try (FileHandle file = driver.openFile(Path.of(System.getProperty("java.home"), "release"))) {
      for (int fd :
          List.of(
              epoll,
              event.fd(),
              timer.fd(),
              ((NativeFile) file).fd(),
              ((EpollChannel) listener).fd(),
              ((EpollChannel) client).fd(),
              ((EpollChannel) server).fd())) {
        assertThat(Integer.parseInt(info(fd, "flags:"), 8) & Libc.CLOEXEC).isNotZero();
      }
    } finally {
      Libc.close(epoll);
      event.release();
      timer.close();
    }
  }

  @Test
  void wakeThatRacesWithCloseNeverWritesToTheNextOwnerOfTheNumber() throws IOException {
    AtomicReference<EventFd> target = new AtomicReference<>(new EventFd());
    CompletableFuture<Void> waker =
        CompletableFuture.runAsync(
            () -> {
              for (EventFd event; (event = target.get()) != null; ) {
                event.signal();
              }
            });
    try {
      for (int i = 0; i < 3_000; i++) {
        target.get().release();
        EventFd next = new EventFd();
        assertThat(info(next.fd(), "eventfd-count:")).isEqualTo("0");
        target.set(next);
      }
      target.get().release();
    } finally {
      target.set(null);
    }
    waker.join();
  }

  @Test
  void localAddressThatRacesWithCloseNeverAsksTheNextOwnerOfTheNumber() throws IOException {
    InetSocketAddress wildcard = new InetSocketAddress(0);
    Set<String> wrong = new HashSet<>();
    AtomicReference<Socket> target = new AtomicReference<>(server);
    CompletableFuture<Void> asker =
        CompletableFuture.runAsync(
            () -> {
              // An unbound socket has the wildcard address, so each call goes to the kernel.
              for (Socket socket; (socket = target.get()) != null; ) {
                try {
                  if (!(socket.localAddress() instanceof InetSocketAddress)) {
                    wrong.add("the address of another socket");
                  }
                } catch (IllegalStateException e) {
                  wrong.add(e.toString());
                }
              }
            });
    try {
      for (int i = 0; i < 1_000; i++) {
        int fd = Errno.check(Libc.socket(Sockaddr.AF_INET, NewSocket.STREAM));
        try (Socket socket = new EpollSocket((EpollDriver) driver, fd, wildcard, new byte[0])) {
          target.set(socket);
          // Waking interrupts the asker at a random point, even where both share a core.
          LockSupport.parkNanos(1);
        }
        Libc.close(Errno.check(Libc.socket(Sockaddr.AF_UNIX, NewSocket.STREAM)));
      }
    } finally {
      target.set(null);
    }
    asker.join();
    assertThat(wrong).isEmpty();
  }

  @Test
  void signalEndsAPollEarlyAndLeavesItsDeadlineStanding() throws Exception {
    // Sent to a thread's own id, a signal goes to that thread. The JVM ignores SIGPIPE.
    Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
    Process signals =
        new ProcessBuilder("sh", "-c", "while kill -PIPE " + thread + "; do sleep 0.002; done")
            .start();
    try {
      driver.poll(Driver.FOREVER);
      assertThat(driver.dispatch()).isFalse();
      long deadline = driver.nanoTime() + 100_000_000;
      driver.poll(deadline);
      signals.destroyForcibly().waitFor();
      while (driver.nanoTime() < deadline) {
        driver.poll(deadline);
      }
    } finally {
      signals.destroyForcibly();
    }
  }

  @Test
  void turnWithAMessageAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    server.interest(true, false);

    // The linker's stubs allocate until the compiler has been at them.
    await()
        .atMost(Duration.ofSeconds(100))
        .pollInterval(Duration.ofMillis(1))
        .pollInSameThread()
        .until(
            () -> {
              long before = threads.getCurrentThreadAllocatedBytes();
              exchange(2_000);
              return threads.getCurrentThreadAllocatedBytes() == before;
            });
  }

  private void exchange(int messages) throws IOException {
    for (int i = 0; i < messages; i++) {
      client.write(driver.ioBuffer().clear().limit(64));
      do {
        driver.poll(driver.nanoTime() + 1_000_000_000);
      } while (!driver.dispatch());
      server.read(driver.ioBuffer().clear());
    }
  }

  private static String info(int fd, String label) throws IOException {
    return Files.readAllLines(Path.of("/proc/self/fdinfo/" + fd)).stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()).strip())
        .findFirst()
        .orElseThrow();
  }
}
