package io.hv.examples.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Keeps the manual's code true. {@link BlockCompiler} says what a block may look like. */
class DocsTest {
  private static final Path ROOT = Path.of("..");

  @TempDir Path classes;

  @Test
  void everyJavaBlockInTheManualCompilesAndItsTestsPass() throws Exception {
    List<Block> blocks = new ArrayList<>();
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      Stream<Path> pages = Stream.concat(top, docs);
      for (Path page : pages.filter(path -> path.toString().endsWith(".md")).sorted().toList()) {
        blocks.addAll(Block.in(ROOT.relativize(page).toString(), Files.readString(page)));
      }
    }

    assertThat(blocks).isNotEmpty();
    List<String> errors = BlockCompiler.compile(blocks, classes);
    assertThat(errors).withFailMessage(() -> "\n" + String.join("\n", errors)).isEmpty();
    assertThat(runTests()).contains("theClientRidesOutAPartitionAndARestart");
  }

  /** Runs each test method in the compiled blocks, and returns their names. */
  private List<String> runTests() throws Exception {
    List<String> names = new ArrayList<>();
    URL[] path = {classes.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, getClass().getClassLoader());
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = classes.relativize(file).toString().replaceFirst("\\.class$", "");
        Class<?> block = loader.loadClass(name.replace(File.separatorChar, '.'));
        for (Method test :
            findAnnotatedMethods(block, Test.class, HierarchyTraversalMode.TOP_DOWN)) {
          ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(block));
          names.add(test.getName());
        }
      }
    }
    return names;
  }

  @Test
  void blocksMayBeFilesClassBodiesOrStatements() throws IOException {
    String page =
        """
        ```java
        import java.util.List;
        public class Main { List<String> names; }
        ```
        ```java
        // The same name again.
        import java.util.Set;
        public class Main { Set<String> names; }
        ```
        ```java
        import io.hv.time.TimeStamp;
        void main() { IO.println(TimeStamp.now()); }
        ```
        ```java
        @Test
        void passes() { assertThat(now).isNotNull(); }
        ```
        - In a list:
          ```java
          record Point(int x) {}
          String task = Files.readString(file);
          IO.println(new Point(task.length()));
          ```
        ```sh
        not java
        ```
        """;

    assertThat(Block.in("page.md", page)).hasSize(5);
    assertThat(BlockCompiler.compile(Block.in("page.md", page), classes)).isEmpty();
  }

  @Test
  void anErrorNamesItsPageAndLine() throws IOException {
    String page =
        """
        # Title

        ```java
        now.plusSeconds(1);
        now.plusFortnights(1);
        ```
        ```java
        import java.util.List;
        class WholeFilesAreGivenNothing { TimeStamp stamp; }
        ```
        """;

    assertThat(BlockCompiler.compile(Block.in("page.md", page), classes))
        .satisfiesExactlyInAnyOrder(
            error -> assertThat(error).startsWith("page.md:5: ").contains("plusFortnights"),
            error -> assertThat(error).startsWith("page.md:9: ").contains("TimeStamp"));
  }
}
