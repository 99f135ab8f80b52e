package io.hv.net.keys;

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

/** The files behind a {@code Tls}, and the context that was last made from them. Any thread. */
public final class Credentials {
  private interface Reader<T> {
    List<T> read() throws IOException;
  }

  /** What a file held. All credentials that have the file share this, so a reload reaches them. */
  private static final class Source<T> {
    private final Reader<T> reader;
    private volatile List<T> items;

    Source(Reader<T> reader) {
      this.reader = reader;
      items = read();
    }

    private List<T> read() {
      try {
        return reader.read();
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }

    /** Reads again, and returns the step that puts the result to use. */
    Runnable reread() {
      List<T> fresh = read();
      return () -> items = fresh;
    }
  }

  private record Made(List<Identity> keys, List<X509Certificate> anchors, SSLContext context) {}

  private final boolean client;
  private final @Nullable SSLContext foreign;
  private final List<Source<Identity>> identities;
  private final List<Source<X509Certificate>> roots;
  private @Nullable Made made;

  /** Begins with the user's context, or with none and no files. */
  public Credentials(boolean client, @Nullable SSLContext foreign) {
    this.client = client;
    this.foreign = foreign;
    identities = List.of();
    roots = List.of();
  }

  private Credentials(
      Credentials base, List<Source<Identity>> identities, List<Source<X509Certificate>> roots) {
    base.requireFiles();
    client = base.client;
    foreign = null;
    this.identities = identities;
    this.roots = roots;
    // Now, so that the first handshake does not pay for it.
    var _ = fromFiles();
  }

  public boolean isClient() {
    return client;
  }

  /** It belongs off the loop: the JVM's default is slow to load, and a reload makes a new one. */
  public SSLContext context() throws NoSuchAlgorithmException {
    if (foreign != null) {
      return foreign;
    }
    return identities.isEmpty() && roots.isEmpty() ? SSLContext.getDefault() : fromFiles();
  }

  public Credentials plusPem(Path chain, Path key) {
    return new Credentials(
        this, plus(identities, () -> List.of(Identity.fromPem(chain, key))), roots);
  }

  public Credentials plusPkcs12(Path file, char[] password) {
    return new Credentials(
        this, plus(identities, () -> Identity.fromPkcs12(file, password)), roots);
  }

  public Credentials plusRoots(Path file) {
    return new Credentials(this, identities, plus(roots, () -> Pem.certificates(file)));
  }

  /** Reads every file before it uses any, so that a failure changes nothing. */
  public void reload() {
    requireFiles();
    Stream.concat(identities.stream(), roots.stream())
        .map(Source::reread)
        .toList()
        .forEach(Runnable::run);
  }

  private void requireFiles() {
    if (foreign != null) {
      throw new IllegalStateException(
          "this Tls was made from an SSLContext, which alone holds its keys and roots");
    }
  }

  private static <T> List<Source<T>> plus(List<Source<T>> old, Reader<T> reader) {
    return Stream.concat(old.stream(), Stream.of(new Source<>(reader))).toList();
  }

  private static <T> List<T> items(List<Source<T>> all) {
    List<T> items = new ArrayList<>();
    all.forEach(source -> items.addAll(source.items));
    return items;
  }

  /** A context holds the sessions that can be resumed, so it stays while its files do. */
  private synchronized SSLContext fromFiles() {
    List<Identity> keys = items(identities);
    List<X509Certificate> anchors = items(roots);
    if (made == null || !made.keys.equals(keys) || !made.anchors.equals(anchors)) {
      try {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(new KeyManager[] {new KeyRing(keys)}, trust(anchors), null);
        made = new Made(keys, anchors, context);
      } catch (GeneralSecurityException | IOException e) {
        throw new IllegalStateException("this JVM cannot set up TLS: " + e, e);
      }
    }
    return made.context;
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
