package io.hv.net;

import io.hv.net.keys.Credentials;
import java.io.UncheckedIOException;
import java.net.IDN;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * How one side speaks TLS, for {@link ConnectionBuilder#tls}. It is safe on any thread and meant to
 * be shared; each setting returns a new one.
 *
 * <p>A method that takes files reads them at once, on the caller's thread, and throws {@link
 * UncheckedIOException} with the file's name and its fault if they cannot be used.
 */
public final class Tls {
  private final Credentials credentials;
  private final Consumer<SSLParameters> tuning;
  private final @Nullable String serverName;
  private final Duration timeout;
  private final boolean requireCloseNotify;

  private Tls(boolean client, @Nullable SSLContext context) {
    this(new Credentials(client, context), _ -> {}, null, Duration.ofSeconds(10), false);
  }

  private Tls(
      Credentials credentials,
      Consumer<SSLParameters> tuning,
      @Nullable String serverName,
      Duration timeout,
      boolean requireCloseNotify) {
    this.credentials = credentials;
    this.tuning = tuning;
    this.serverName = serverName;
    this.timeout = timeout;
    this.requireCloseNotify = requireCloseNotify;
  }

  /** Returns a client that sends SNI, and verifies the name and the chain with the JVM's roots. */
  public static Tls client() {
    return new Tls(true, null);
  }

  /** Returns a client with the keys and roots of a context. It still verifies the name. */
  public static Tls client(SSLContext context) {
    return new Tls(true, Objects.requireNonNull(context, "context"));
  }

  /** Returns a server with one certificate: see {@link #certificate}. */
  public static Tls server(Path certPem, Path keyPem) {
    return new Tls(false, null).certificate(certPem, keyPem);
  }

  /** Returns a server with the keys and roots of a context. */
  public static Tls server(SSLContext context) {
    return new Tls(false, Objects.requireNonNull(context, "context"));
  }

  /** Returns a server with the certificates of a PKCS#12 file. */
  public static Tls serverFromPkcs12(Path file, char[] password) {
    return new Tls(false, null).pkcs12(file, password);
  }

  /**
   * Adds a certificate. A server chooses among its own by the name that the client asks for, and
   * falls back on the first. A client shows one when it is asked.
   *
   * @param certPem the certificate with its chain, such as certbot's {@code fullchain.pem}
   * @param keyPem its RSA, EC or EdDSA key, not encrypted; this can be the same file
   */
  public Tls certificate(Path certPem, Path keyPem) {
    return with(credentials.plusPem(certPem, keyPem));
  }

  /** Adds each key of a PKCS#12 file as {@link #certificate} does. The password is copied. */
  public Tls pkcs12(Path file, char[] password) {
    return with(credentials.plusPkcs12(file, password.clone()));
  }

  /** Makes a client trust the certificates of a PEM file instead of the JVM's. Calls add up. */
  public Tls trusting(Path rootsPem) {
    requireSide(true, "trusting");
    return with(credentials.plusRoots(rootsPem));
  }

  /** Makes a server refuse clients without a certificate that one of these roots has signed. */
  public Tls requireClientCertificate(Path rootsPem) {
    requireSide(false, "requireClientCertificate");
    return with(credentials.plusRoots(rootsPem)).configure(all -> all.setNeedClientAuth(true));
  }

  /** The same, but lets in clients that show no certificate at all. */
  public Tls requestClientCertificate(Path rootsPem) {
    requireSide(false, "requestClientCertificate");
    return with(credentials.plusRoots(rootsPem)).configure(all -> all.setWantClientAuth(true));
  }

  /**
   * Offers application protocols, best first; the server's order decides. The handshake fails if
   * both sides offer some and have none in common.
   *
   * @see TcpConnection#applicationProtocol
   */
  public Tls alpn(String... protocols) {
    String[] copy = protocols.clone();
    new SSLParameters().setApplicationProtocols(copy);
    return configure(all -> all.setApplicationProtocols(copy));
  }

  /** Makes a client ask for and verify this name instead of the host that it connects to. */
  public Tls serverName(String name) {
    requireSide(true, "serverName");
    String host = Addresses.of(name, 0).getHostString();
    return new Tls(credentials, tuning, host, timeout, requireCloseNotify);
  }

  /** Limits a handshake, from when TCP is connected. 10 s by default; zero for no limit. */
  public Tls handshakeTimeout(Duration limit) {
    Duration checked = Duration.ofNanos(Checks.nanos("handshakeTimeout", limit));
    return new Tls(credentials, tuning, serverName, checked, requireCloseNotify);
  }

  /**
   * Makes input that ends without close_notify an {@link java.io.EOFException}, for protocols in
   * which only the close ends a message. By default that is a plain end, as many peers send none.
   */
  public Tls requireCloseNotify() {
    return new Tls(credentials, tuning, serverName, timeout, true);
  }

  /** Changes each handshake's parameters, such as versions and ciphers. It runs on any thread. */
  public Tls configure(Consumer<SSLParameters> change) {
    return new Tls(credentials, tuning.andThen(change), serverName, timeout, requireCloseNotify);
  }

  /**
   * Reads all files again, for the handshakes that begin from now on. If that throws, the old
   * certificates stay in use. It also reaches each {@code Tls} that was made from this one, though
   * not the files that were added there. It blocks, so call it through {@code offload} on a loop.
   *
   * @throws IllegalStateException if this was made from an {@code SSLContext}
   */
  public void reload() {
    credentials.reload();
  }

  private Tls with(Credentials others) {
    return new Tls(others, tuning, serverName, timeout, requireCloseNotify);
  }

  void requireSide(boolean client, String what) {
    if (client != isClient()) {
      String needed = client ? "Tls.client" : "Tls.server";
      throw new IllegalArgumentException(what + " needs a Tls that was made by " + needed);
    }
  }

  /** Returns whether this is a client's, and not a server's. */
  public boolean isClient() {
    return credentials.isClient();
  }

  Duration timeout() {
    return timeout;
  }

  boolean requiresCloseNotify() {
    return requireCloseNotify;
  }

  /** Returns an engine whose handshake has begun. That makes keys, so it belongs off the loop. */
  SSLEngine begin(SocketAddress peer) throws SSLException, NoSuchAlgorithmException {
    SSLContext context = credentials.context();
    InetSocketAddress server = isClient() ? toVerify(peer) : null;
    SSLEngine engine =
        server == null
            ? context.createSSLEngine()
            : context.createSSLEngine(server.getHostString(), server.getPort());
    engine.setUseClientMode(isClient());
    SSLParameters parameters = engine.getSSLParameters();
    if (server != null) {
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      if (server.isUnresolved()) {
        // Left alone, the JDK sends only names with a dot in them.
        parameters.setServerNames(List.of(new SNIHostName(server.getHostString())));
      }
    }
    tuning.accept(parameters);
    engine.setSSLParameters(parameters);
    engine.beginHandshake();
    return engine;
  }

  /** Returns the server as its certificate would have it: unresolved if that is by name. */
  private InetSocketAddress toVerify(SocketAddress peer) throws SSLException {
    InetSocketAddress inet = peer instanceof InetSocketAddress address ? address : null;
    String host = serverName == null && inet != null ? inet.getHostString() : serverName;
    if (host == null) {
      throw new SSLException("a Unix domain socket has no name to verify; set Tls.serverName");
    }
    int port = inet == null ? 0 : inet.getPort();
    InetSocketAddress server = Addresses.of(host, port);
    try {
      return server.isUnresolved()
          ? Addresses.of(IDN.toASCII(host.replaceFirst("\\.$", ""), IDN.USE_STD3_ASCII_RULES), port)
          : server;
    } catch (IllegalArgumentException e) {
      throw new SSLException(host + " cannot be a certificate's name; set Tls.serverName", e);
    }
  }
}
