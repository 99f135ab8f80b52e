package io.hv.examples.docs;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * Compiles blocks together, against the tests' class path.
 *
 * <p>A block that starts with {@code import} is a whole file. One that declares methods or types is
 * a class body. Any other is statements. The last two can use all that {@link Given} lists.
 */
final class BlockCompiler {
  private static final Pattern WHOLE_FILE = Pattern.compile("(?:\\s|//.*)*+import\\s");
  private static final Block GIVEN = new Block("Given.java", 1, Given.FIELDS);

  private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
  private final StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);

  private BlockCompiler() {}

  /** Writes the classes to a folder, and returns each error as {@code page:line: message}. */
  static List<String> compile(List<Block> blocks, Path classes) throws IOException {
    BlockCompiler compiler = new BlockCompiler();
    try (var _ = compiler.files) {
      compiler.files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
      return compiler.compile(blocks);
    }
  }

  private List<String> compile(List<Block> blocks) throws IOException {
    List<Source> sources = new ArrayList<>();
    sources.add(new Source("Given", GIVEN, Given.IMPORTS + "class Given {", "}"));
    for (Block block : blocks) {
      String name = "Block" + sources.size();
      boolean whole = WHOLE_FILE.matcher(block.code()).lookingAt();
      sources.add(whole ? wholeFile(name, block) : fragment(name, block));
    }
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    task(sources, diagnostics).generate();
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(error -> ((Source) error.getSource()).describe(error))
        .toList();
  }

  /** A package lets two pages use one class name, but a compact source file may not have one. */
  private Source wholeFile(String name, Block block) throws IOException {
    Source packaged = new Source(name, block, "package in" + name + ";", "");
    return parse(packaged).isClean() ? packaged : new Source(name, block, "", "");
  }

  private Source fragment(String name, Block block) throws IOException {
    String open = Given.IMPORTS + "class " + name + " extends Given {";
    Source members = new Source(name, block, open, "}");
    Source statements = new Source(name, block, open + "void fragment() throws Throwable {", "}}");
    Parsed parsed = parse(members);
    // Of two readings that fail, the one that gets further has the more helpful error.
    boolean isClassBody =
        parsed.isClean()
            ? parsed.declaresMethodOrType()
            : parsed.firstBadLine() > parse(statements).firstBadLine();
    return isClassBody ? members : statements;
  }

  private Parsed parse(Source source) throws IOException {
    var diagnostics = new DiagnosticCollector<JavaFileObject>();
    CompilationUnitTree unit = task(List.of(source), diagnostics).parse().iterator().next();
    var lines = diagnostics.getDiagnostics().stream().mapToLong(Diagnostic::getLineNumber);
    return new Parsed(unit, lines.min().orElse(Long.MAX_VALUE));
  }

  private JavacTask task(List<Source> sources, DiagnosticCollector<JavaFileObject> diagnostics) {
    return (JavacTask)
        javac.getTask(null, files, diagnostics, List.of("-proc:none"), null, sources);
  }

  private record Parsed(CompilationUnitTree unit, long firstBadLine) {
    boolean isClean() {
      return firstBadLine == Long.MAX_VALUE;
    }

    boolean declaresMethodOrType() {
      ClassTree wrapper = (ClassTree) unit.getTypeDecls().getFirst();
      return wrapper.getMembers().stream()
          .anyMatch(member -> member instanceof MethodTree || member instanceof ClassTree);
    }
  }

  /** A block in its wrapping, which adds no line in front, so that line numbers carry over. */
  private static final class Source extends SimpleJavaFileObject {
    private final Block block;
    private final String text;

    Source(String name, Block block, String before, String after) {
      super(URI.create("block:///" + name + ".java"), Kind.SOURCE);
      this.block = block;
      this.text = before.replace('\n', ' ') + block.code() + after;
    }

    String describe(Diagnostic<?> error) {
      long line = block.firstLine() + error.getLineNumber() - 1;
      return block.page() + ":" + line + ": " + error.getMessage(Locale.ROOT);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    /** A block's public class may have any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return !simpleName.endsWith("-info");
    }
  }
}
