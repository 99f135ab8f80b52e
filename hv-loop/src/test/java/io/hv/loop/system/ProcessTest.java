package io.hv.loop.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.driver.Driver;
import io.hv.time.TimeStamp;
import io.hv.timer.Timer;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.jctools.queues.MessagePassingQueue;
import org.jctools.queues.varhandle.MpscUnboundedVarHandleArrayQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.helpers.NOP_FallbackServiceProvider;
import org.slf4j.simple.SimpleLogger;

/** Runs {@link Scenarios} on the driver that this JVM uses, each in a JVM with few descriptors. */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
final class ProcessTest {
  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
  private static final String SAME_DRIVER = "-Dhv.driver=" + System.getProperty("hv.driver", "");

  @TempDir static Path folder;
  private static String classPath;

  /** Packs folders into jars, since a class cannot be loaded from a folder without a descriptor. */
  @BeforeAll
  static void packClassPath() throws URISyntaxException {
    List<String> jars = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Scenarios.class,
            Driver.class,
            Timer.class,
            TimeStamp.class,
            MessagePassingQueue.class,
            MpscUnboundedVarHandleArrayQueue.class,
            Logger.class,
            SimpleLogger.class)) {
      Path source = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      String jar = source.toString();
      if (Files.isDirectory(source)) {
        jar = folder.resolve(type.getSimpleName() + ".jar").toString();
        String[] arguments = {"-c0f", jar, "-C", source.toString(), "io"};
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(tool.run(System.out, System.err, arguments)).isZero();
      }
      jars.add(jar);
    }
    classPath = String.join(File.pathSeparator, jars);
  }

  @Test
  void withNativeAccessEpollIsChosenInSilence() throws Exception {
    assertThat(run(List.of(NATIVE_ACCESS), "open")).containsExactly("epoll epoll");
  }

  @Test
  void withoutNativeAccessOneLineNamesTheFlagAndTheJvmDoesNotWarn() throws Exception {
    assertThat(run(List.of(), "open"))
        .satisfiesExactly(
            line -> assertThat(line).contains("INFO", NATIVE_ACCESS),
            line -> assertThat(line).isEqualTo("nio nio"));
  }

  @Test
  void withoutALoggingBackEndAThrowIsPrinted() throws Exception {
    String noBackEnd = "-Dslf4j.provider=" + NOP_FallbackServiceProvider.class.getName();

    assertThat(run(List.of(noBackEnd), "throw"))
        .containsOnlyOnce("a callback on loop app threw: java.lang.IllegalStateException: a bug")
        .anyMatch(line -> line.contains("at " + Scenarios.class.getName()));
  }

  @Test
  void thousandsOfDriversLeakNoDescriptorAndNoNativeMemory() throws Exception {
    List<String> flags = List.of(NATIVE_ACCESS, SAME_DRIVER, "-XX:NativeMemoryTracking=summary");

    assertThat(run(flags, "cycles", "2000")).containsExactly("descriptors 0", "native bytes 0");
  }

  @Test
  void manyLoopsLeakNoDescriptorThreadOrNativeMemory() throws Exception {
    List<String> flags = List.of(NATIVE_ACCESS, SAME_DRIVER, "-XX:NativeMemoryTracking=summary");

    assertThat(run(flags, "loops", String.valueOf(Integer.getInteger("hv.loops", 200) / 2)))
        .containsExactly("descriptors 0", "threads []", "native bytes 0");
  }

  @Test
  void serviceResumesAfterDescriptorsRunOutAndNothingStaysBroken() throws Exception {
    assertThat(run(List.of(NATIVE_ACCESS, SAME_DRIVER), "exhaustion"))
        .containsExactly(
            "accept: Too many open files",
            "loop: cannot open an event loop: Too many open files",
            "zone: Europe/Zurich",
            "digest: 20",
            "random: 0",
            "loop: cannot open an event loop: Too many open files",
            "resumed: 0");
  }

  private static List<String> run(List<String> flags, String... scenario)
      throws IOException, InterruptedException {
    String limited = "ulimit -n " + Scenarios.DESCRIPTOR_LIMIT + " && exec \"$@\"";
    List<String> command = new ArrayList<>(List.of("sh", "-c", limited, "sh"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // With container support, the JVM now and then opens a cgroup file, which would upset counts.
    command.addAll(List.of("-XX:-UseContainerSupport", "-XX:TieredStopAtLevel=1", "-Xmx64m"));
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, Scenarios.class.getName()));
    command.addAll(List.of(scenario));
    Path output = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // Nothing inherited: the JVM announces JAVA_TOOL_OPTIONS, and a locale translates errors.
    builder.environment().clear();
    Process process = builder.redirectOutput(output.toFile()).start();
    try {
      process.waitFor();
    } finally {
      process.destroyForcibly();
    }
    return Files.readAllLines(output);
  }
}
