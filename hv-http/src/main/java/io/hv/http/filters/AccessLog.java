package io.hv.http.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.Exchange;
import io.hv.http.Filter;
import io.hv.http.Handler;
import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** See {@link Filter#accessLog}. */
public record AccessLog(Consumer<String> sink) implements Filter {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("'['dd/MMM/yyyy:HH:mm:ss Z']'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  @Override
  public Reply filter(Request request, Handler next) throws Exception {
    Exchange exchange = request.exchange().orElse(null);
    if (exchange == null) {
      return next.handle(request);
    }
    long startNanos = exchange.loop().nanoTime();
    return next.handle(request)
        .recover(
            failure -> {
              sink.accept(line(request, exchange, Response.of(500), startNanos));
              return Reply.failed(failure);
            })
        .map(
            response -> {
              sink.accept(line(request, exchange, response, startNanos));
              return response;
            });
  }

  private static String line(
      Request request, Exchange exchange, Response response, long startNanos) {
    long millis = TimeUnit.NANOSECONDS.toMillis(exchange.loop().nanoTime() - startNanos);
    OptionalLong size =
        request.method().equals("HEAD") ? OptionalLong.of(0) : response.body().length();
    return String.join(
        " ",
        exchange.remoteAddress() instanceof InetSocketAddress peer ? peer.getHostString() : "-",
        "- -",
        TIME.format(exchange.loop().now().toInstant()),
        quote(request + " " + exchange.protocol()),
        Integer.toString(response.status()),
        size.isPresent() ? Long.toString(size.getAsLong()) : "-",
        quote(request.header("Referer").orElse("-")),
        quote(request.header("User-Agent").orElse("-")),
        BigDecimal.valueOf(millis, 3).toPlainString());
  }

  /** Nothing that a client sends may end the field or the line, or steer a terminal. */
  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (byte b : text.getBytes(UTF_8)) {
      if (b < ' ' || b > '~' || b == '"' || b == '\\') {
        quoted.append("\\x").append(HexFormat.of().toHexDigits(b));
      } else {
        quoted.append((char) b);
      }
    }
    return quoted.append('"').toString();
  }
}
