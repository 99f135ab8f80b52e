package io.hv.examples;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the hv script in a small project, with stand-ins for Maven and Java. */
class ScriptIT {
  @TempDir private Path home;
  private Path project;

  @BeforeEach
  void layOutAProject() throws IOException {
    project = Files.createDirectory(home.toRealPath().resolve("my project"));
    Files.copy(Path.of("../hv"), project.resolve("hv"), COPY_ATTRIBUTES);
    for (String module : List.of("hv-loop", "hv-examples", "hv-bench")) {
      Files.createDirectories(project.resolve(module + "/src/main"));
      Files.createFile(project.resolve(module + "/src/main/A.java"));
      Files.createFile(project.resolve(module + "/pom.xml"));
    }
    Files.createFile(project.resolve("pom.xml"));
    Files.createDirectory(home.resolve("bin"));
    for (String tool :
        List.of("dirname", "readlink", "find", "head", "sed", "touch", "mkdir", "rm", "sleep")) {
      script(home.resolve("bin/" + tool), "exec '" + onPath(tool) + "' \"$@\"");
    }
    Files.createSymbolicLink(home.resolve("bin/hv"), project.resolve("hv"));
    script(project.resolve("hv-examples/target/hv/bin/java"), "printf '%s\\n' $$ \"$@\"");
    script(home.resolve("jdk/bin/java"), "echo jdk \"$@\"");
    maven(
        """
        mkdir -p hv-bench/target
        echo "    java.home = $HOME/jdk" > hv-examples/target/hv/toolchain.txt
        """);
  }

  @Test
  void becomesTheJvmAndPassesOptionsAndArgumentsOn() throws Exception {
    try (Child hv = run("cron", "* * * * *")) {
      assertThat(hv.out().lines())
          .containsExactly(
              Long.toString(hv.pid()),
              "-Dhv.driver=nio",
              "-Xmx1g",
              "-m",
              "io.hv.examples/io.hv.examples.Hv",
              "cron",
              "* * * * *");
    }
  }

  @Test
  void buildsOnlyWhatIsMissingOrStale() throws Exception {
    assertThat(builds()).containsExactly("hv-examples");
    assertThat(builds()).isEmpty();

    ageEverything();
    Files.writeString(project.resolve("hv-bench/src/main/A.java"), "edited");
    assertThat(builds()).isEmpty();
    Files.delete(project.resolve("hv-loop/src/main/A.java"));
    assertThat(builds()).containsExactly("hv-examples");
  }

  @Test
  void benchIsBuiltWhenAskedForAndRunsOnTheWholeJdk() throws Exception {
    assertThat(builds("bench")).containsExactly("hv-examples", "hv-bench");
    try (Child hv = run("bench", "timers")) {
      assertThat(hv.err()).isEmpty();
      assertThat(hv.out()).startsWith("jdk ").endsWith("/lib/* io.hv.bench.Bench timers\n");
    }

    ageEverything();
    Files.writeString(project.resolve("hv-bench/src/main/A.java"), "edited");
    assertThat(builds("bench")).containsExactly("hv-bench");
  }

  @Test
  void twoCommandsAtOnceBuildOnce() throws Exception {
    maven(
        """
        echo built >> "$HOME/builds"
        until [ -f "$HOME/go" ]; do sleep 0.01; done
        """);
    try (Child first = start()) {
      await().until(() -> Files.exists(home.resolve("builds")));
      try (Child second = start()) {
        await().until(() -> second.err().contains("waiting for the build"));
        Files.createFile(home.resolve("go"));
        assertThat(List.of(first.awaitExit(), second.awaitExit())).containsOnly(0);
      }
    }
    assertThat(Files.readAllLines(home.resolve("builds"))).hasSize(1);
  }

  @Test
  void theLockOfABuildThatWasKilledIsTakenOver() throws Exception {
    Process gone = new ProcessBuilder("true").start();
    gone.waitFor();
    Path lock = Files.createDirectory(project.resolve("target")).resolve("hv.lock");
    Files.writeString(lock, gone.pid() + "\n");
    assertThat(builds()).containsExactly("hv-examples");
    assertThat(lock).doesNotExist();
  }

  @Test
  void anEditDuringABuildIsBuiltNextTime() throws Exception {
    maven("until [ -n \"$(find pom.xml -newer target/hv.lock)\" ]; do touch pom.xml; done");
    assertThat(builds()).containsExactly("hv-examples");
    assertThat(builds()).containsExactly("hv-examples");
  }

  @Test
  void aFailedBuildShowsItsLogAndRunsNothing() throws Exception {
    maven("echo '[ERROR] A.java:1: oops'; exit 1");
    assertThat(failure()).contains("A.java:1: oops", "the build of hv-examples failed");
  }

  @Test
  void saysHowToGetAJdk() throws Exception {
    maven("echo '[ERROR] Cannot find matching toolchain definitions'; exit 1");
    assertThat(failure()).contains("JDK 25", "https://adoptium.net");
  }

  @Test
  void saysHowToGetMaven() throws Exception {
    Files.delete(home.resolve("bin/mvn"));
    assertThat(failure()).contains("needs Maven", "https://maven.apache.org");
  }

  private Child run(String... arguments) throws Exception {
    Child child = start(arguments);
    child.awaitExit();
    return child;
  }

  /** Starts the script through a link and from another folder. */
  private Child start(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(home.resolve("bin/hv").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().put("PATH", home.resolve("bin").toString());
    builder.environment().put("HOME", home.toString());
    builder.environment().put("JAVA_OPTS", "-Dhv.driver=nio -Xmx1g");
    return new Child(builder);
  }

  private List<String> builds(String... arguments) throws Exception {
    try (Child hv = run(arguments)) {
      assertThat(hv.awaitExit()).isZero();
      return hv.err().lines().map(line -> line.replaceAll("hv: building | \\.{3}", "")).toList();
    }
  }

  private String failure() throws Exception {
    try (Child hv = run()) {
      assertThat(hv.awaitExit()).isEqualTo(1);
      assertThat(hv.out()).isEmpty();
      return hv.err();
    }
  }

  /** Makes the next edit newer than the last build, however coarse the file system's clock is. */
  private void ageEverything() throws IOException {
    try (Stream<Path> paths = Files.walk(project)) {
      for (Path path : paths.toList()) {
        Files.setLastModifiedTime(path, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
      }
    }
  }

  private void maven(String body) throws IOException {
    script(home.resolve("bin/mvn"), body);
  }

  private static void script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private static Path onPath(String tool) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
