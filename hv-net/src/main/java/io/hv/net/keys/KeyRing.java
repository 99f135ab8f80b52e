package io.hv.net.keys;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the certificate for a handshake. An alias is an index. Immutable.
 *
 * <p>The JDK's own managers put the kind of key before the name, and so would answer for an RSA
 * site with another site's EC certificate.
 */
final class KeyRing extends X509ExtendedKeyManager {
  private final List<Identity> identities;
  private final Map<String, List<Integer>> byName = new HashMap<>();

  KeyRing(List<Identity> identities) {
    this.identities = List.copyOf(identities);
    for (int i = 0; i < identities.size(); i++) {
      for (String name : identities.get(i).names()) {
        byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(i);
      }
    }
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal @Nullable [] issuers, SSLEngine engine) {
    return firstOfType(candidates(engine), List.of(keyType));
  }

  /** Returns those for the name, else its wildcard, else those for the same names as the first. */
  private List<Integer> candidates(SSLEngine engine) {
    if (engine.getHandshakeSession() instanceof ExtendedSSLSession session) {
      for (SNIServerName requested : session.getRequestedServerNames()) {
        if (requested instanceof SNIHostName host) {
          String name = host.getAsciiName().toLowerCase(Locale.ROOT);
          var found = byName.getOrDefault(name, byName.get(name.replaceFirst("^[^.]+", "*")));
          if (found != null) {
            return found;
          }
        }
      }
    }
    return all()
        .filter(i -> identities.get(i).names().equals(identities.getFirst().names()))
        .boxed()
        .toList();
  }

  @Override
  public @Nullable String chooseEngineClientAlias(
      String[] keyTypes, Principal @Nullable [] issuers, SSLEngine engine) {
    List<Principal> wanted = issuers == null ? List.of() : List.of(issuers);
    List<Integer> issued =
        all()
            .filter(
                i ->
                    identities.get(i).chain().stream()
                        .anyMatch(link -> wanted.contains(link.getIssuerX500Principal())))
            .boxed()
            .toList();
    return firstOfType(issued.isEmpty() ? all().boxed().toList() : issued, List.of(keyTypes));
  }

  private IntStream all() {
    return IntStream.range(0, identities.size());
  }

  private @Nullable String firstOfType(List<Integer> candidates, List<String> keyTypes) {
    for (int index : candidates) {
      if (keyTypes.contains(identities.get(index).key().getAlgorithm())) {
        return Integer.toString(index);
      }
    }
    return null;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return identities.get(Integer.parseInt(alias)).chain().toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return identities.get(Integer.parseInt(alias)).key();
  }

  // An engine calls none of the rest.

  @Override
  public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
    return null;
  }

  @Override
  public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
    return null;
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }
}
