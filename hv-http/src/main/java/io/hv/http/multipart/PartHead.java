package io.hv.http.multipart;

import io.hv.http.Body;
import io.hv.http.Headers;
import io.hv.http.HttpException;
import io.hv.http.Part;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Parameters;
import io.hv.http.codec.Percent;
import io.hv.http.codec.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a part's header fields say of it: RFC 7578, 4.2. */
record PartHead(String name, Optional<String> filename, Headers headers) {
  /** RFC 7578 defines three. The bound keeps the cost of a head in proportion to its size. */
  private static final int MAX_FIELDS = 16;

  private static final String UTF_8_PREFIX = "utf-8'";
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  /** Takes all that lies between a boundary and the content. */
  static PartHead parse(String text) {
    // Splitting at two characters would compile a pattern for each part. No LF is bare here.
    List<String> lines = List.of(text.replace("\r\n", "\n").split("\n", -1));
    if (!lines.getFirst().isBlank()) {
      throw new HttpException(
          400, "a boundary is followed by " + Syntax.quote(lines.getFirst()) + ": end its line");
    }
    List<String> fields = lines.subList(1, lines.size() - 2);
    if (fields.size() > MAX_FIELDS) {
      throw new HttpException(413, "a part has more than " + MAX_FIELDS + " header fields");
    }
    Headers headers = Fields.NONE;
    for (String field : fields) {
      headers = plus(headers, field);
    }
    Parameters disposition = Parameters.parse(headers.get("Content-Disposition").orElse(""));
    Optional<String> name = unescaped(disposition, "name");
    if (name.isEmpty() || !disposition.value().equals("form-data")) {
      throw new HttpException(400, "a part needs Content-Disposition: form-data; name=\"...\"");
    }
    return new PartHead(name.get(), filename(disposition), headers);
  }

  Part with(Body body) {
    return new Part(name, filename, headers, body);
  }

  private static Headers plus(Headers headers, String field) {
    int colon = field.indexOf(':');
    try {
      return headers.plus(field.substring(0, Math.max(colon, 0)), field.substring(colon + 1));
    } catch (IllegalArgumentException e) {
      throw new HttpException(400, "a part's line " + Syntax.quote(field) + " is not Name: value");
    }
  }

  /** RFC 7578 forbids {@code filename*}, but .NET puts the only readable name there. */
  private static Optional<String> filename(Parameters disposition) {
    return disposition
        .get("filename*")
        .filter(value -> value.regionMatches(true, 0, UTF_8_PREFIX, 0, UTF_8_PREFIX.length()))
        .map(value -> Percent.decodePath(value.substring(value.lastIndexOf('\'') + 1)))
        .or(() -> unescaped(disposition, "filename"))
        .map(path -> path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1))
        .map(name -> CONTROL.matcher(name).replaceAll("_"))
        .filter(name -> !name.isEmpty() && !name.equals(".") && !name.equals(".."));
  }

  /** Browsers write a quote as %22, and leave a percent sign as it is. */
  private static Optional<String> unescaped(Parameters disposition, String name) {
    return disposition.get(name).map(value -> value.replace("%22", "\""));
  }
}
