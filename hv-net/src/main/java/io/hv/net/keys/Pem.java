package io.hv.net.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One block of a PEM file (RFC 7468). Text round the blocks and white space in them are free. */
record Pem(Path file, String label, String body) {
  private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,64})-----");
  private static final int MAX_FILE_BYTES = 16 << 20;

  /** Returns the certificates of a file in their order, at least one. */
  static List<X509Certificate> certificates(Path file) throws IOException {
    List<X509Certificate> found = new ArrayList<>();
    for (Pem block : blocks(file, "CERTIFICATE")) {
      try {
        InputStream der = new ByteArrayInputStream(block.der());
        found.add(
            (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(der));
      } catch (CertificateException e) {
        throw new IOException(
            "certificate " + (found.size() + 1) + " of " + file + " is damaged: " + e.getMessage(),
            e);
      }
    }
    return found;
  }

  /** Returns the one private key of a file. */
  static Pem key(Path file) throws IOException {
    List<Pem> keys = blocks(file, "PRIVATE KEY");
    if (keys.size() > 1) {
      throw new IOException(file + " holds " + keys.size() + " private keys; keep one a file");
    }
    Pem key = keys.getFirst();
    if (key.label.startsWith("ENCRYPTED") || key.body.contains("Proc-Type:")) {
      throw new IOException(
          "the key in " + file + " is encrypted; decrypt it with openssl pkey, or use PKCS#12");
    }
    return key;
  }

  /** Returns the blocks whose label ends in {@code kind}, at least one. */
  private static List<Pem> blocks(Path file, String kind) throws IOException {
    String text = new String(bytesOf(file), ISO_8859_1);
    List<Pem> all = new ArrayList<>();
    Matcher begin = BEGIN.matcher(text);
    for (int end = 0; begin.find(end); ) {
      String label = begin.group(1);
      end = text.indexOf("-----", begin.end());
      if (!text.startsWith("-----END " + label + "-----", end)) {
        throw new IOException(file + " is cut short: BEGIN " + label + " has no END line");
      }
      all.add(new Pem(file, label, text.substring(begin.end(), end)));
    }
    if (text.split("-----END ", -1).length - 1 > all.size()) {
      throw new IOException(file + " has an END line without its BEGIN line");
    }
    List<Pem> wanted = all.stream().filter(block -> block.label.endsWith(kind)).toList();
    if (wanted.isEmpty()) {
      String instead =
          all.isEmpty()
              ? "; it must be PEM text in ASCII or UTF-8"
              : ", only " + all.stream().map(Pem::label).distinct().toList();
      throw new IOException(file + " has no BEGIN " + kind + " line" + instead);
    }
    return wanted;
  }

  /** Reads a file of keys or certificates, with failures that name it. */
  static byte[] bytesOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IOException("it is larger than " + MAX_FILE_BYTES + " bytes");
      }
      return bytes;
    } catch (IOException e) {
      String reason =
          switch (e) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            default -> e.getMessage();
          };
      throw new IOException("cannot read " + file + ": " + reason, e);
    }
  }

  byte[] der() throws IOException {
    try {
      return Base64.getDecoder().decode(body.replaceAll("\\s", ""));
    } catch (IllegalArgumentException e) {
      throw new IOException("the " + label + " in " + file + " is damaged: " + e.getMessage(), e);
    }
  }
}
