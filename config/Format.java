import com.google.googlejavaformat.java.Main;

/** Runs google-java-format over every Java file in the tree: {@code check} or {@code fix}. */
void main(String[] mode) throws Exception {
  boolean fix = mode[0].equals("fix");
  List<String> arguments =
      new ArrayList<>(fix ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
  try (Stream<Path> tree = Files.walk(Path.of(""))) {
    tree.filter(file -> file.toString().endsWith(".java"))
        .filter(file -> file.getNameCount() < 2 || !file.getName(1).endsWith("target"))
        .forEach(file -> arguments.add(file.toString()));
  }
  PrintWriter out = new PrintWriter(System.out, true);
  int status = new Main(out, out, System.in).format(arguments.toArray(String[]::new));
  if (status != 0 && !fix) {
    out.println("The files above are not formatted. Run: mvn validate -Dformat=fix");
  }
  System.exit(status);
}
