package io.hv.loop.system;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.loop.driver.Channel;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;

/** Programs that need a JVM to themselves. Each prints what {@link ProcessTest} checks. */
final class Scenarios {
  static final int DESCRIPTOR_LIMIT = 128;

  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final Path FILE = Path.of(System.getProperty("java.home"), "release");

  private Scenarios() {}

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "open" -> open();
      case "throw" -> throwOnALoop();
      case "cycles" -> cycles(Integer.parseInt(args[1]));
      case "loops" -> loops(Integer.parseInt(args[1]));
      case "exhaustion" -> exhaustion();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  private static void open() {
    try (Driver first = Drivers.open();
        Driver second = Drivers.open()) {
      System.out.println(first.name() + " " + second.name());
    }
  }

  private static void throwOnALoop() {
    try (EventLoop loop = EventLoop.builder().name("app").create()) {
      loop.execute(
          () -> {
            throw new IllegalStateException("a bug");
          });
    }
  }

  private static void cycles(int count) throws Exception {
    cycle();
    long bytes = nativeBytes();
    long descriptors = descriptors();
    for (int i = 0; i < count; i++) {
      cycle();
    }
    System.out.println("descriptors " + (descriptors() - descriptors));
    // The JDK may meanwhile have freed buffers of its own.
    System.out.println("native bytes " + Math.max(0, nativeBytes() - bytes));
  }

  /** Opens one of everything, fails at each thing that can fail, and leaves it to the driver. */
  private static void cycle() throws Exception {
    try (Driver driver = Drivers.open();
        FileHandle file = driver.openFile(FILE)) {
      Listener listener = watched(driver.listen(ANY_PORT, Map.of()));
      watched(driver.connect(listener.localAddress(), Map.of()));
      Socket server = accept(driver, listener);
      server.sendFile(file, 0, 1);
      server.reset();
      var udp = (InetSocketAddress) watched(driver.bind(ANY_PORT, Map.of())).localAddress();
      failure(() -> driver.listen(listener.localAddress(), Map.of()));
      failure(() -> driver.bind(udp, Map.of()));
      failure(() -> driver.openFile(FILE.getParent()));
      driver.wake();
      driver.poll(driver.nanoTime() + 3_600_000_000_000L);
    }
  }

  private static void loops(int count) throws Exception {
    useAGroup();
    long bytes = nativeBytes();
    long descriptors = descriptors();
    for (int i = 0; i < count; i++) {
      useAGroup();
    }
    System.out.println("descriptors " + (descriptors() - descriptors));
    // Threads end a moment after their loops, and the collector frees what each one kept.
    long giveUp = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    while ((!threads().isEmpty() || nativeBytes() > bytes) && System.nanoTime() < giveUp) {
      System.gc();
    }
    System.out.println("threads " + threads());
    System.out.println("native bytes " + Math.max(0, nativeBytes() - bytes));
  }

  private static void useAGroup() {
    try (EventLoopGroup group = EventLoopGroup.start(2)) {
      group.next().runEvery(Duration.ofHours(1), () -> {});
      group.next().delay(Duration.ofNanos(100_000)).join();
    }
  }

  /** Returns hv's threads, but for the one that all loops on the nio driver share for good. */
  private static List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("hv") && !name.equals("hv-alarm"))
        .toList();
  }

  private static void exhaustion() throws Exception {
    try (Driver driver = Drivers.open()) {
      Listener listener = watched(driver.listen(ANY_PORT, Map.of()));
      watched(driver.connect(listener.localAddress(), Map.of()));
      ArrayDeque<FileHandle> hoard = new ArrayDeque<>();
      for (int i = 0; i < DESCRIPTOR_LIMIT; i++) {
        failure(() -> hoard.add(driver.openFile(FILE)));
      }
      listener.interest(true, false);
      driver.poll(Driver.FOREVER);

      System.out.println("accept: " + failure(() -> listener.accept(driver)));
      System.out.println("loop: " + failure(Drivers::open));
      System.out.println("zone: " + ZoneId.of("Europe/Zurich"));
      System.out.println("digest: " + MessageDigest.getInstance("SHA-1").digest().length);
      System.out.println("random: " + driver.random().nextInt(1));

      hoard.pop().close();
      System.out.println("loop: " + failure(Drivers::open));
      System.out.println("resumed: " + accept(driver, listener).read(driver.ioBuffer().clear()));
    }
  }

  private static Socket accept(Driver driver, Listener listener) throws IOException {
    listener.interest(true, false);
    Socket socket;
    while ((socket = listener.accept(driver)) == null) {
      driver.poll(Driver.FOREVER);
      driver.dispatch();
    }
    return watched(socket);
  }

  private static <C extends Channel> C watched(C channel) {
    channel.watch((_, _) -> {});
    return channel;
  }

  private static String failure(Callable<?> action) throws Exception {
    try {
      action.call();
      return "none";
    } catch (IOException | UncheckedIOException e) {
      return e.getMessage();
    }
  }

  private static long descriptors() throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
      return open.count();
    }
  }

  /** Returns what Java code has taken from malloc, which the JVM's tracking files under Other. */
  private static long nativeBytes() throws JMException {
    Object summary =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmNativeMemory",
                new Object[] {new String[] {"summary", "scale=1"}},
                new String[] {String[].class.getName()});
    return Pattern.compile("Other \\(reserved=(\\d+)")
        .matcher(summary.toString())
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .findFirst()
        .orElseThrow();
  }
}
