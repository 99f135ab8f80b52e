package io.hv.bench.tcp;

import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A throwaway key, which every server presents and the load trusts, on the JDK's provider. */
final class SelfSigned {
  private static final String PASSWORD = "throwaway";
  private static @Nullable Path store;

  private SelfSigned() {}

  /** The PKCS#12 file, which is made on first use. */
  static synchronized Path store() throws IOException, InterruptedException {
    if (store == null) {
      Path file = Tools.scratch("key.p12");
      String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
      Tools.run(
          List.of(
              keytool,
              "-genkeypair",
              "-keyalg",
              "EC",
              "-groupname",
              "secp256r1",
              "-dname",
              "CN=localhost",
              "-storepass",
              PASSWORD,
              "-keystore",
              file.toString()));
      store = file;
    }
    return store;
  }

  static SSLContext context(Path file) throws IOException, GeneralSecurityException {
    // The load offers one cipher, so all contenders run the same.
    System.setProperty("jdk.tls.client.cipherSuites", "TLS_AES_128_GCM_SHA256");
    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    KeyManagerFactory identity = KeyManagerFactory.getInstance("SunX509");
    identity.init(keys, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
