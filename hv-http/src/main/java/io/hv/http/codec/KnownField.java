package io.hv.http.codec;

/**
 * The fields that the codec acts on, each as one bit. A head notes which it has while it is read or
 * built, so nobody searches for one that is absent.
 */
final class KnownField {
  static final int HOST = 1;
  static final int DATE = 2;
  static final int EXPECT = 4;
  static final int CONNECTION = 8;
  static final int CONTENT_LENGTH = 16;
  static final int TRANSFER_ENCODING = 32;

  private KnownField() {}

  /** Returns the bit for a field's name, or zero. */
  static int of(byte[] bytes, int from, int to) {
    return switch (to - from) {
      case 4 ->
          Syntax.equalsIgnoreCase(bytes, from, to, "Host")
              ? HOST
              : Syntax.equalsIgnoreCase(bytes, from, to, "Date") ? DATE : 0;
      case 6 -> Syntax.equalsIgnoreCase(bytes, from, to, "Expect") ? EXPECT : 0;
      case 10 -> Syntax.equalsIgnoreCase(bytes, from, to, "Connection") ? CONNECTION : 0;
      case 14 -> Syntax.equalsIgnoreCase(bytes, from, to, "Content-Length") ? CONTENT_LENGTH : 0;
      case 17 ->
          Syntax.equalsIgnoreCase(bytes, from, to, "Transfer-Encoding") ? TRANSFER_ENCODING : 0;
      default -> 0;
    };
  }
}
