package io.hv.http.codec;

/** Finds the parts of a request target: {@code /path?query}, a whole http or https URL, or *. */
public final class Target {
  private Target() {}

  /** Returns whether the target has one of the three forms, and the method allows that form. */
  public static boolean isValid(String method, String target) {
    if (isPath(target)) {
      return true;
    }
    int authority = authorityStart(target);
    return authority > 0
        ? pathStart(target) > authority
        : target.equals("*") && method.equals("OPTIONS");
  }

  /** Returns a URL's host and port, or the empty string for the other forms. */
  public static String authority(String target) {
    return target.substring(authorityStart(target), pathStart(target));
  }

  /** Returns where the path starts. In a URL it may be empty, which stands for {@code /}. */
  public static int pathStart(String target) {
    int at = isPath(target) ? 0 : authorityStart(target);
    while (at > 0 && at < target.length() && "/?".indexOf(target.charAt(at)) < 0) {
      at++;
    }
    return at;
  }

  /** Returns where the path ends: at the question mark, if there is one. */
  public static int pathEnd(String target) {
    int mark = target.indexOf('?');
    return mark < 0 ? target.length() : mark;
  }

  private static boolean isPath(String target) {
    return !target.isEmpty() && target.charAt(0) == '/';
  }

  private static int authorityStart(String target) {
    if (target.regionMatches(true, 0, "http://", 0, 7)) {
      return 7;
    }
    return target.regionMatches(true, 0, "https://", 0, 8) ? 8 : 0;
  }
}
