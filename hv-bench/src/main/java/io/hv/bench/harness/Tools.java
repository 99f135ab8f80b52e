package io.hv.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Outside programs, and the files that they need. */
public final class Tools {
  private Tools() {}

  /** Looks on the PATH, and in /usr/sbin, which Debian leaves off a user's PATH. */
  public static Optional<String> find(String program) {
    return Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(":"))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst();
  }

  /** Runs a command to its end and returns its output, or throws with that output. */
  public static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed: " + output.strip());
    }
    return output;
  }

  /** A program of the JDK that runs this one. */
  public static String jdk(String program) {
    return Path.of(System.getProperty("java.home"), "bin", program).toString();
  }

  /** A loopback port, for a program that cannot choose one and tell it. */
  public static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      return free.getLocalPort();
    }
  }

  /** A new private folder, which is deleted when this JVM ends if it is empty by then. */
  public static Path scratchFolder() throws IOException {
    Path folder = Files.createTempDirectory("hv-bench");
    folder.toFile().deleteOnExit();
    return folder;
  }

  /** A path in a new private folder. Both are deleted when this JVM ends. */
  public static Path scratch(String name) throws IOException {
    Path file = scratchFolder().resolve(name);
    file.toFile().deleteOnExit();
    return file;
  }
}
