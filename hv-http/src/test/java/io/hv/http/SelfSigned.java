package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** One certificate for all the tests, since keytool costs a JVM's start. */
public final class SelfSigned {
  /** Has the key for 127.0.0.1 and "api", and trusts nothing else. */
  public static final SSLContext CONTEXT = make();

  private SelfSigned() {}

  private static SSLContext make() {
    try {
      Path folder = Files.createTempDirectory("hv-https");
      Path file = folder.resolve("server.p12");
      String options = "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1,dns:api";
      List<String> command = new ArrayList<>(List.of(options.split(" ")));
      command.addFirst(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
      command.addAll(List.of("-storepass", "secret", "-keystore", file.toString()));
      assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
      char[] password = "secret".toCharArray();
      KeyStore store = KeyStore.getInstance(file.toFile(), password);
      Files.delete(file);
      Files.delete(folder);
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(store, password);
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return context;
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
