package io.hv.net.keys;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.UnrecoverableKeyException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A private key with its chain, own certificate first.
 *
 * @param names the host names that the certificate is for, in lower case
 */
record Identity(PrivateKey key, List<X509Certificate> chain, Set<String> names) {
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
  private static final Integer DNS_NAME = 2;
  private static final byte SEQUENCE = 0x30;
  private static final byte OCTET_STRING = 0x04;
  private static final byte[] VERSION_ZERO = {0x02, 1, 0};

  static Identity fromPem(Path chainFile, Path keyFile) throws IOException {
    List<X509Certificate> chain = new ArrayList<>(Pem.certificates(chainFile));
    Pem pem = Pem.key(keyFile);
    byte[] der = pem.der();
    String problem = "the key in " + keyFile + " does not fit the certificate in " + chainFile;
    IOException misfit =
        new IOException(
            problem + "; they must be one pair of RSA, EdDSA, or EC on P-256, P-384 or P-521");
    // People join the files of a chain in either order.
    for (int i = 0; i < chain.size(); i++) {
      PublicKey half = chain.get(i).getPublicKey();
      try {
        byte[] pkcs8 = pem.label().equals("PRIVATE KEY") ? der : envelope(der, half);
        PrivateKey key =
            KeyFactory.getInstance(half.getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        if (arePair(key, half)) {
          if (i == chain.size() - 1) {
            Collections.reverse(chain);
          } else {
            chain.addFirst(chain.remove(i));
          }
          return of(key, chain);
        }
      } catch (GeneralSecurityException e) {
        misfit.addSuppressed(e);
      }
    }
    throw misfit;
  }

  static List<Identity> fromPkcs12(Path file, char[] password) throws IOException {
    byte[] bytes = Pem.bytesOf(file);
    List<Identity> found = new ArrayList<>();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(bytes), password);
      for (String alias : Collections.list(store.aliases())) {
        if (store.getKey(alias, password) instanceof PrivateKey key
            && store.getCertificate(alias) != null) {
          var chain = Arrays.stream(store.getCertificateChain(alias));
          found.add(of(key, chain.map(X509Certificate.class::cast).toList()));
        }
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException(
          e.getCause() instanceof UnrecoverableKeyException
              ? "the password of " + file + " is wrong"
              : file + " is damaged, or is not PKCS#12; PEM files go to Tls.server or certificate",
          e);
    }
    if (found.isEmpty()) {
      throw new IOException(file + " holds no private key with a certificate");
    }
    return found;
  }

  private static Identity of(PrivateKey key, List<X509Certificate> chain)
      throws CertificateParsingException {
    Set<String> names = new HashSet<>();
    var alternatives = chain.getFirst().getSubjectAlternativeNames();
    for (List<?> name : Objects.requireNonNullElse(alternatives, List.<List<?>>of())) {
      if (DNS_NAME.equals(name.getFirst())) {
        names.add(name.get(1).toString().toLowerCase(Locale.ROOT));
      }
    }
    return new Identity(key, List.copyOf(chain), Set.copyOf(names));
  }

  private static boolean arePair(PrivateKey key, PublicKey half) throws GeneralSecurityException {
    Signature signature = Signature.getInstance(SIGNATURES.getOrDefault(half.getAlgorithm(), ""));
    signature.initSign(key);
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(half);
    signature.update((byte) 0);
    return signature.verify(signed);
  }

  /**
   * Puts a PKCS#1 or SEC1 key in PKCS#8. That adds only the algorithm and the curve, which are the
   * first element of the public key's encoding.
   */
  private static byte[] envelope(byte[] bare, PublicKey half) {
    ByteBuffer info = ByteBuffer.wrap(half.getEncoded());
    readHeader(info);
    int start = info.position();
    int length = readHeader(info);
    byte[] algorithm = Arrays.copyOfRange(info.array(), start, info.position() + length);
    return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, bare));
  }

  /** Moves past a DER tag and length, and returns the length. */
  private static int readHeader(ByteBuffer der) {
    der.get();
    int first = der.get();
    int length = Math.max(first, 0);
    for (int more = first < 0 ? first & 0x7f : 0; more > 0; more--) {
      length = length << 8 | Byte.toUnsignedInt(der.get());
    }
    return length;
  }

  private static byte[] element(byte tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    int digits = length < 0x80 ? 0 : Integer.BYTES - Integer.numberOfLeadingZeros(length) / 8;
    ByteBuffer der = ByteBuffer.allocate(2 + digits + length).put(tag);
    der.put((byte) (digits == 0 ? length : 0x80 | digits));
    for (int digit = digits - 1; digit >= 0; digit--) {
      der.put((byte) (length >> (8 * digit)));
    }
    Arrays.stream(parts).forEach(der::put);
    return der.array();
  }
}
