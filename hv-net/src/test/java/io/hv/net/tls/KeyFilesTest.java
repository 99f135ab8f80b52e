package io.hv.net.tls;

import static io.hv.net.tls.Cert.der;
import static io.hv.net.tls.Cert.file;
import static io.hv.net.tls.Cert.hex;
import static io.hv.net.tls.Cert.pem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.net.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys and certificates as tools write them and people copy them. */
class KeyFilesTest extends OnSimulation {
  private static final Cert EC = Cert.authority("middle", Cert.ROOT).issue("EC", "api");
  private static final byte[] P256 = hex("06082a8648ce3d030107");

  private void assertServes(Cert expected, Tls tls) throws IOException {
    serve(tls, ECHO);
    assertThat(connect(Cert.client(), ECHO).tlsSession().orElseThrow().getPeerCertificates())
        .containsExactlyElementsOf(expected.chain());
  }

  private static void assertRefused(Path chain, Path key, String message) {
    assertThatThrownBy(() -> Tls.server(chain, key))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(message);
  }

  @Test
  void rsaKeyInPkcs1() throws IOException {
    Cert cert = Cert.ROOT.issue("RSA", "api");
    RSAPrivateCrtKey key = (RSAPrivateCrtKey) cert.keys().getPrivate();
    byte[][] numbers =
        Stream.of(
                BigInteger.ZERO,
                key.getModulus(),
                key.getPublicExponent(),
                key.getPrivateExponent(),
                key.getPrimeP(),
                key.getPrimeQ(),
                key.getPrimeExponentP(),
                key.getPrimeExponentQ(),
                key.getCrtCoefficient())
            .map(Cert::integer)
            .toArray(byte[][]::new);

    assertServes(
        cert, Tls.server(cert.chainFile(), file(pem("RSA PRIVATE KEY", der(0x30, numbers)))));
  }

  @Test
  void ecKeyInSec1WithAndWithoutParameters() throws IOException {
    byte[] secret = hex("%064x".formatted(((ECPrivateKey) EC.keys().getPrivate()).getS()));
    String key =
        pem("EC PRIVATE KEY", der(0x30, hex("020101"), der(0x04, secret), der(0xa0, P256)));

    assertServes(EC, Tls.server(EC.chainFile(), file(key)));
    assertServes(EC, Tls.server(EC.chainFile(), file(pem("EC PARAMETERS", P256) + key)));
  }

  @Test
  void spacingAndTextRoundTheBlocksDoNotMatter() throws IOException {
    List<UnaryOperator<String>> changes =
        List.of(
            text -> "\uFEFF" + text.replace("\n", "\r\n"),
            text -> text.replace("\n", " \n\n    "),
            text -> text.replace("\n", ""),
            text ->
                text.replace("-----BEGIN", "Bag Attributes\n subject=Zürich\n-----BEGIN") + "end");
    for (UnaryOperator<String> change : changes) {
      Path both = file(change.apply(EC.keyText() + EC.chainText()));
      assertServes(EC, Tls.server(both, both));
    }
  }

  @Test
  void chainCanStartFromTheRoot() throws IOException {
    String reversed = EC.chain().reversed().stream().map(Cert::pem).collect(Collectors.joining());
    assertServes(EC, Tls.server(file(reversed), EC.keyFile()));
  }

  @Test
  void everyCertificateOfEveryRootFileIsTrusted() throws IOException {
    serve(EC.server(), ECHO);
    String other = Cert.authority("other", null).chainText();
    Tls client = Tls.client().trusting(file(other + Cert.ROOT.chainText())).trusting(file(other));
    assertThat(shownTo(client)).isEqualTo(EC.own());
  }

  @Test
  void pkcs12(@TempDir Path folder) throws IOException, GeneralSecurityException {
    Path file = folder.resolve("api.p12");
    try (OutputStream out = Files.newOutputStream(file)) {
      EC.store().store(out, Cert.PASSWORD.toCharArray());
    }

    assertServes(EC, Tls.serverFromPkcs12(file, Cert.PASSWORD.toCharArray()));
    assertThatThrownBy(() -> Tls.serverFromPkcs12(file, "guess".toCharArray()))
        .hasMessage("the password of " + file + " is wrong");
    assertThatThrownBy(() -> Tls.serverFromPkcs12(EC.chainFile(), new char[0]))
        .hasMessageContaining("is not PKCS#12; PEM files go to Tls.server");
  }

  @Test
  void contextOfTheUsersServesButTakesNoFiles() throws IOException, GeneralSecurityException {
    Tls tls = Tls.server(EC.context());
    assertServes(EC, tls);
    assertThatIllegalStateException().isThrownBy(tls::reload);
  }

  @Test
  void eachFaultNamesItsFile(@TempDir Path folder) {
    Path chain = EC.chainFile();
    Path key = EC.keyFile();
    Path missing = folder.resolve("missing.pem");
    assertRefused(chain, missing, "cannot read " + missing + ": no such file");
    assertRefused(folder, key, "cannot read " + folder);
    assertRefused(key, chain, key + " has no BEGIN CERTIFICATE line, only [PRIVATE KEY]");
    Path foreign = Cert.SERVER.keyFile();
    assertRefused(chain, foreign, foreign + " does not fit the certificate in " + chain);
    Path locked = file(pem("ENCRYPTED PRIVATE KEY", P256));
    assertRefused(chain, locked, locked + " is encrypted");
    Path old = file(pem("EC PRIVATE KEY", P256).replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\n\n"));
    assertRefused(chain, old, old + " is encrypted");
    Path cut = file(EC.chainText().substring(0, EC.chainText().length() - 40));
    assertRefused(cut, key, cut + " is cut short");
    Path headless = file(EC.chainText().substring(3));
    assertRefused(headless, key, headless + " has an END line without its BEGIN line");
    Path damaged = file(EC.chainText() + pem("CERTIFICATE", P256));
    assertRefused(damaged, key, "certificate 4 of " + damaged + " is damaged");
    Path two = file(EC.keyText() + Cert.SERVER.keyText());
    assertRefused(chain, two, two + " holds 2 private keys");
  }
}
