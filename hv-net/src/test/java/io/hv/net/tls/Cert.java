package io.hv.net.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.hv.net.Tls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * A fresh key and its chain. The certificates are put together here, as keytool would cost a JVM's
 * start for each.
 */
record Cert(KeyPair keys, List<X509Certificate> chain) {
  static final Cert ROOT = authority("root", null);
  static final Cert SERVER = ROOT.issue("EC", "localhost", "api", "127.0.0.1");
  static final String PASSWORD = "secret";

  static Cert authority(String name, @Nullable Cert parent) {
    byte[] mayIssue = der(0x30, hex("0603551d13 0101ff 0405 30030101ff"));
    return make("EC", name, parent, mayIssue, "20991231000000Z");
  }

  Cert issue(String algorithm, String... names) {
    return make(algorithm, names[0], this, alternatives(names), "20991231000000Z");
  }

  Cert issueExpired(String name) {
    return make("EC", name, this, alternatives(name), "20010101000000Z");
  }

  private static byte[] alternatives(String... names) {
    byte[][] each =
        Arrays.stream(names)
            .map(
                name ->
                    name.matches("[\\d.]+|.*:.*")
                        ? der(0x87, InetAddress.ofLiteral(name).getAddress())
                        : der(0x82, name.getBytes(US_ASCII)))
            .toArray(byte[][]::new);
    return der(0x30, hex("0603551d11"), der(0x04, der(0x30, each)));
  }

  private static Cert make(
      String algorithm, String name, @Nullable Cert issuer, byte[] extension, String until) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      switch (algorithm) {
        case "EC" -> generator.initialize(new ECGenParameterSpec("secp256r1"));
        case "RSA" -> generator.initialize(2048);
        default -> {}
      }
      KeyPair keys = generator.generateKeyPair();
      X500Principal subject = new X500Principal("CN=" + name);
      byte[] ecdsaWithSha256 = hex("300a 06082a8648ce3d040302");
      byte[] body =
          der(
              0x30,
              hex("a003020102 020101"),
              ecdsaWithSha256,
              (issuer == null ? subject : issuer.own().getSubjectX500Principal()).getEncoded(),
              der(0x30, time("20000101000000Z"), time(until)),
              subject.getEncoded(),
              keys.getPublic().getEncoded(),
              der(0xa3, der(0x30, extension)));
      Signature signer = Signature.getInstance("SHA256withECDSA");
      signer.initSign((issuer == null ? keys : issuer.keys).getPrivate());
      signer.update(body);
      byte[] signed = der(0x30, body, ecdsaWithSha256, der(0x03, new byte[1], signer.sign()));
      List<X509Certificate> chain = new ArrayList<>(issuer == null ? List.of() : issuer.chain);
      chain.addFirst(
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(signed)));
      return new Cert(keys, chain);
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static byte[] time(String text) {
    return der(0x18, text.getBytes(US_ASCII));
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  static byte[] der(int tag, byte[]... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(content::writeBytes);
    int size = content.size();
    String length = size < 128 ? "%02x" : size < 256 ? "81%02x" : "82%04x";
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.write(tag);
    all.writeBytes(hex(length.formatted(size)));
    all.writeBytes(content.toByteArray());
    return all.toByteArray();
  }

  static byte[] integer(BigInteger value) {
    return der(0x02, value.toByteArray());
  }

  static String pem(String label, byte[] der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  static String pem(X509Certificate certificate) {
    try {
      return pem("CERTIFICATE", certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  static Path file(String text) {
    try {
      Path file = Files.createTempFile("hv-tls", ".pem");
      file.toFile().deleteOnExit();
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  X509Certificate own() {
    return chain.getFirst();
  }

  String chainText() {
    return chain.stream().map(Cert::pem).collect(Collectors.joining());
  }

  String keyText() {
    return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
  }

  Path chainFile() {
    return file(chainText());
  }

  Path keyFile() {
    return file(keyText());
  }

  Tls server() {
    return Tls.server(chainFile(), keyFile());
  }

  static Tls client() {
    return Tls.client().trusting(ROOT.chainFile());
  }

  KeyStore store() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "own", keys.getPrivate(), PASSWORD.toCharArray(), chain.toArray(X509Certificate[]::new));
    store.setCertificateEntry("root", ROOT.own());
    return store;
  }

  /** Returns a context of the JDK's own making that has this key and trusts {@link #ROOT}. */
  SSLContext context() throws GeneralSecurityException, IOException {
    KeyStore store = store();
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(store, PASSWORD.toCharArray());
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
