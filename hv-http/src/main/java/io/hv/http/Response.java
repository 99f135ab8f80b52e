package io.hv.http;

import io.hv.http.body.BytesBody;
import io.hv.http.codec.Charsets;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Percent;
import io.hv.http.codec.Status;
import io.hv.http.content.Conditional;
import io.hv.http.content.Content;
import io.hv.http.events.EventFeed;
import io.hv.http.routing.Deferred;
import io.hv.net.ConnectionHandler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A status, headers and a {@link Body}. Immutable, so safe on any thread; one whose body is in
 * memory can be sent any number of times.
 *
 * <p>A server adds {@code Date} if it is missing. It takes {@code Content-Length} and {@code
 * Transfer-Encoding} from the body, not from the headers, except that a 304 or an answer to HEAD
 * with an empty body keeps the length it was given. {@code Connection: close} closes the connection
 * afterwards.
 */
public final class Response implements Reply {
  private static final String CONTENT_TYPE = "Content-Type";
  private static final Headers TEXT = Headers.of(CONTENT_TYPE, "text/plain; charset=utf-8");
  private static final Headers HTML = Headers.of(CONTENT_TYPE, "text/html; charset=utf-8");
  private static final Headers JSON = Headers.of(CONTENT_TYPE, "application/json");

  private final int status;
  private final Headers headers;
  private final Body body;
  private final @Nullable ConnectionHandler upgrade;

  private Response(int status, Headers headers, Body body, @Nullable ConnectionHandler upgrade) {
    this.status = status;
    this.headers = headers;
    this.body = body;
    this.upgrade = upgrade;
  }

  /** Makes a response with no headers and no body. The status is from 200 to 599. */
  public static Response of(int status) {
    return of(status, Fields.NONE, Body.empty());
  }

  /** Makes a response from its parts. The status is from 200 to 599. */
  public static Response of(int status, Headers headers, Body body) {
    return new Response(
        Status.require(200, status),
        Objects.requireNonNull(headers, "headers"),
        Objects.requireNonNull(body, "body"),
        null);
  }

  /** Makes a 200 of plain text. */
  public static Response text(String text) {
    return new Response(200, TEXT, Body.of(text), null);
  }

  /** Makes a 200 of HTML, which is sent as it is: escape what users wrote before it gets here. */
  public static Response html(String html) {
    return new Response(200, HTML, Body.of(html), null);
  }

  /** Makes a 200 of text that is already JSON. */
  public static Response json(String json) {
    return new Response(200, JSON, Body.of(json), null);
  }

  /** Makes a 200 of a copy of {@code bytes}. */
  public static Response bytes(String contentType, byte[] bytes) {
    return typed(contentType).withBody(Body.of(bytes));
  }

  /**
   * Answers with a file, which is opened now. A GET or HEAD is answered as {@link StaticFiles} does
   * it, so the status may be 206, 304, 412 or 416 as well as 200. For a file under a status of your
   * own, use {@link Body#file(Path)}.
   */
  public static Response file(Request request, String contentType, Path file) throws IOException {
    Response empty = typed(contentType); // A bad type has to throw before the file is open.
    if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
      return empty.withBody(Body.file(file));
    }
    Content content = Content.open(request, file);
    return Conditional.answer(request, content, contentType, Conditional.DEFAULT_HEADERS);
  }

  /** Makes a 200 of a stream, as {@link Body#stream(Flow.Publisher)} does. A body is itself one. */
  public static Response stream(String contentType, Flow.Publisher<ByteBuffer> source) {
    return typed(contentType).withBody(source instanceof Body body ? body : Body.stream(source));
  }

  /** Makes a 200 of what a producer writes, as {@link Body#output} does. */
  public static Response output(String contentType, Body.Producer producer) {
    return typed(contentType).withBody(Body.output(producer));
  }

  /** Makes a 200 of server-sent events, with a comment after each 15 s without one. */
  public static Response events(EventStream.Listener listener) {
    return events(Duration.ofSeconds(15), listener);
  }

  /**
   * Makes a 200 of server-sent events, which can be sent once.
   *
   * @param keepAlive how long the stream may be quiet before it sends a comment, which keeps
   *     proxies from closing it and finds out a client that has vanished
   */
  public static Response events(Duration keepAlive, EventStream.Listener listener) {
    return EventFeed.response(Require.positive("keepAlive", keepAlive), listener);
  }

  private static Response typed(String contentType) {
    return new Response(200, Fields.NONE.plus(CONTENT_TYPE, contentType), Body.empty(), null);
  }

  /** Makes a 302, as {@link #redirect(int, String)} does. */
  public static Response redirect(String location) {
    return redirect(302, location);
  }

  /**
   * Makes a redirect. Spaces and other scripts in the location are percent-encoded.
   *
   * @throws IllegalArgumentException if the status is not a 3xx, or the location has CR, LF or
   *     another control character
   */
  public static Response redirect(int status, String location) {
    if (status / 100 != 3) {
      throw new IllegalArgumentException(
          status + " is not a redirect: use 301, 302, 303, 307 or 308");
    }
    return of(status).withHeader("Location", Percent.encodeUrl(location));
  }

  /**
   * Makes a 101 that hands the connection to another protocol, which the request must have named in
   * its {@code Upgrade} header (if not, the client gets a 426).
   *
   * <p>Once the 101 is sent, {@code handler} gets {@code onOpen}, then any bytes that came behind
   * the request, and from then on every event, {@code onShutdown} among them. HTTP's timeouts no
   * longer apply. If the 101 is never sent, the handler is never called.
   */
  public static Response upgrade(String protocol, ConnectionHandler handler) {
    Headers headers = Headers.of("Connection", "Upgrade", "Upgrade", protocol);
    return new Response(101, headers, Body.empty(), Objects.requireNonNull(handler, "handler"));
  }

  /** Returns the status code. */
  public int status() {
    return status;
  }

  /** Returns all the headers. */
  public Headers headers() {
    return headers;
  }

  /** Returns the first value of a header, whose name may be in any case. */
  public Optional<String> header(String name) {
    return headers.get(name);
  }

  /** Returns the body. */
  public Body body() {
    return body;
  }

  /** Returns a copy of the body's bytes. Throws as {@link Body#bytes} does. */
  public byte[] bytes() {
    return body.bytes();
  }

  /**
   * Decodes the body by its declared charset, or else as UTF-8. Throws as {@link Body#bytes} does.
   */
  public String text() {
    return Charsets.decode(headers, BytesBody.arrayOf(body));
  }

  /** Returns the handler that was given to {@link #upgrade}, if that made this. */
  public Optional<ConnectionHandler> upgradeHandler() {
    return Optional.ofNullable(upgrade);
  }

  /** Changes the status to one from 200 to 599. An upgrade is then no longer one. */
  public Response withStatus(int newStatus) {
    return of(newStatus, headers, body);
  }

  /** Sets a header in place of any of that name. Throws as {@link Headers#plus} does. */
  public Response withHeader(String name, String value) {
    return withHeaders(headers.with(name, value));
  }

  /** Adds a header, keeping any others of that name. Throws as {@link Headers#plus} does. */
  public Response plusHeader(String name, String value) {
    return withHeaders(headers.plus(name, value));
  }

  /** Replaces all the headers. */
  public Response withHeaders(Headers newHeaders) {
    return new Response(status, Objects.requireNonNull(newHeaders, "headers"), body, upgrade);
  }

  /** Adds a {@code Set-Cookie} header. */
  public Response withCookie(Cookie cookie) {
    return plusHeader("Set-Cookie", cookie.toString());
  }

  /** Replaces the body. The old one is left as it is, since the new one may be reading it. */
  public Response withBody(Body newBody) {
    return new Response(status, headers, Objects.requireNonNull(newBody, "body"), upgrade);
  }

  @Override
  public Reply map(Mapper<? super Response> mapper) {
    try {
      return Deferred.requireReply(mapper.apply(this));
    } catch (Throwable e) {
      body.discard();
      return Reply.failed(e);
    }
  }

  @Override
  public Reply recover(Mapper<? super Throwable> mapper) {
    return this;
  }

  /** Returns the status and its phrase, as in {@code 404 Not Found}. */
  @Override
  public String toString() {
    return (status + " " + Status.reason(status)).trim();
  }
}
