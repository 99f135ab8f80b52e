package io.hv.bench.load;

import io.hv.bench.harness.Once;
import io.hv.bench.harness.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.SocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throwaway key, which every server presents and the load trusts, on the JDK's provider. */
public final class SelfSigned {
  /** The PKCS#12 file. */
  public static final Once<Path> STORE = new Once<>(SelfSigned::generate);

  static final Once<SocketFactory> TRUSTING =
      new Once<>(() -> context(STORE.get()).getSocketFactory());
  private static final String PASSWORD = "throwaway";

  private SelfSigned() {}

  private static Path generate() throws IOException, InterruptedException {
    Path file = Tools.scratch("key.p12");
    Tools.run(
        List.of(
            Tools.jdk("keytool"),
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
    return file;
  }

  /** A context that presents the key in the file, and trusts it. */
  public static SSLContext context(Path file) throws IOException, GeneralSecurityException {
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
