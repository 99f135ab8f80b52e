package io.hv.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The files behind a {@link Tls}, and the context that was last made from them. Any thread. */
final class Credentials {
  /** A value, with the way to read it again. */
  private record Loaded<T>(Reader<T> reader, List<T> items) {
    static <T> Loaded<T> by(Reader<T> reader) {
      try {
        return new Loaded<>(reader, reader.read());
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }

  interface Reader<T> {
    List<T> read() throws IOException;
  }

  private final boolean client;
  private final boolean foreign;
  private List<Loaded<Identity>> identities = List.of();
  private List<Loaded<X509Certificate>> roots = List.of();

  /** Null stands for the JVM's default, which is slow to load and so waits for a handshake. */
  private volatile @Nullable SSLContext context;

  /** Begins with the user's context, or with none and no files. */
  Credentials(boolean client, @Nullable SSLContext context) {
    this.client = client;
    this.context = context;
    foreign = context != null;
  }

  boolean isClient() {
    return client;
  }

  SSLContext context() throws NoSuchAlgorithmException {
    SSLContext current = context;
    return current == null ? SSLContext.getDefault() : current;
  }

  synchronized Credentials plusIdentities(Reader<Identity> reader) {
    return blank().adopt(plus(identities, reader), roots);
  }

  synchronized Credentials plusRoots(Path file) {
    return blank().adopt(identities, plus(roots, () -> Pem.certificates(file)));
  }

  synchronized void reload() {
    requireFiles();
    if (context != null) {
      adopt(again(identities), again(roots));
    }
  }

  private Credentials blank() {
    requireFiles();
    return new Credentials(client, null);
  }

  private void requireFiles() {
    if (foreign) {
      throw new IllegalStateException(
          "this Tls was made from an SSLContext, which alone holds its keys and roots");
    }
  }

  private static <T> List<Loaded<T>> plus(List<Loaded<T>> old, Reader<T> reader) {
    return Stream.concat(old.stream(), Stream.of(Loaded.by(reader))).toList();
  }

  private static <T> List<Loaded<T>> again(List<Loaded<T>> old) {
    return old.stream().map(loaded -> Loaded.by(loaded.reader())).toList();
  }

  private static <T> List<T> items(List<Loaded<T>> all) {
    List<T> items = new ArrayList<>();
    all.forEach(loaded -> items.addAll(loaded.items()));
    return items;
  }

  private synchronized Credentials adopt(
      List<Loaded<Identity>> newIdentities, List<Loaded<X509Certificate>> newRoots) {
    try {
      SSLContext made = SSLContext.getInstance("TLS");
      made.init(new KeyManager[] {new KeyRing(items(newIdentities))}, trust(items(newRoots)), null);
      context = made;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("this JVM cannot set up TLS: " + Text.of(e), e);
    }
    identities = newIdentities;
    roots = newRoots;
    return this;
  }

  /** With no roots a client trusts the JVM's, and a server nobody. */
  private TrustManager @Nullable [] trust(List<X509Certificate> anchors)
      throws GeneralSecurityException, IOException {
    if (anchors.isEmpty()) {
      return client ? null : new TrustManager[0];
    }
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    for (X509Certificate anchor : anchors) {
      store.setCertificateEntry("root" + store.size(), anchor);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return factory.getTrustManagers();
  }
}
