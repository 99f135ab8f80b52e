package io.hv.endurance;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A temporary folder with what a child needs: its classes, a throwaway key and files to serve. */
record Kit(Path folder, String classPath, SSLContext tls) implements AutoCloseable {
  static final String FILES = "public";
  static final int SMALL_FILE_BYTES = 200_000;

  /** Far more than the kernel's buffers take, so a reply is still under way when it is hit. */
  static final int HUGE_FILE_BYTES = 256 << 20;

  private static final String KEY = "key.p12";
  private static final String PASSWORD = "throwaway";

  static Kit create() throws IOException, InterruptedException, GeneralSecurityException {
    Path folder = Files.createTempDirectory("hv-endurance");
    String options = " -genkeypair -keyalg EC -dname CN=hv -ext san=ip:" + Child.HOST;
    List<String> command = new ArrayList<>(List.of(jdk("keytool")));
    command.addAll(List.of(("-J-XX:TieredStopAtLevel=1" + options).split(" ")));
    command.addAll(List.of("-storepass", PASSWORD, "-keystore", folder.resolve(KEY).toString()));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String classPath = pack(folder);
    if (keytool.waitFor() != 0) {
      throw new IOException("keytool failed: " + keytool.inputReader().lines().toList());
    }
    Files.createDirectory(folder.resolve(FILES));
    Kit kit = new Kit(folder, classPath, tls(folder));
    kit.resize("small", SMALL_FILE_BYTES);
    kit.resize("huge", HUGE_FILE_BYTES);
    return kit;
  }

  /** Classes cannot load from a folder while descriptors have run out, but can from an open jar. */
  private static String pack(Path folder) throws IOException {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String jar = entry;
      if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
        jar = folder.resolve(jars.size() + ".jar").toString();
        List<String> args = new ArrayList<>(List.of("-c0f", jar));
        args.addAll(List.of("-C", entry, "io"));
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.out, System.err, args.toArray(String[]::new)) != 0) {
          throw new IOException("cannot pack " + entry);
        }
      }
      jars.add(jar);
    }
    return String.join(File.pathSeparator, jars);
  }

  static String jdk(String tool) {
    return Path.of(System.getProperty("java.home"), "bin", tool).toString();
  }

  /** Returns a context that presents the folder's key, and trusts it. */
  static SSLContext tls(Path folder) throws IOException, GeneralSecurityException {
    KeyStore keys = KeyStore.getInstance(folder.resolve(KEY).toFile(), PASSWORD.toCharArray());
    KeyManagerFactory identity = KeyManagerFactory.getInstance("SunX509");
    identity.init(keys, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  /** Sets the length of a served file, which is sparse. */
  void resize(String name, int bytes) throws IOException {
    try (var file = new RandomAccessFile(folder.resolve(FILES).resolve(name).toFile(), "rw")) {
      file.setLength(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
