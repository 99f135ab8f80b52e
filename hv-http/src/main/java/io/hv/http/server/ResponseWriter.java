package io.hv.http.server;

import io.hv.http.Response;
import io.hv.http.body.BytesBody;
import io.hv.http.codec.Encoder;
import io.hv.http.codec.Fields;
import io.hv.http.codec.Head;
import io.hv.http.codec.Status;

/** Decides how a response is framed, by RFC 9112, 6 and 9, and writes its head. */
final class ResponseWriter {
  private ResponseWriter() {}

  static boolean sendsBody(Head request, Response response) {
    return Status.allowsBody(response.status()) && !request.method().equals("HEAD");
  }

  /** Returns the length of a response's body as {@link Encoder#framing} takes it. */
  static long length(Head request, Response response) {
    if (response.body() instanceof BytesBody bytes) {
      return bytes.array().length;
    }
    return response.body().length().orElse(request.isHttp10() ? Head.UNTIL_CLOSE : Head.CHUNKED);
  }

  /** Writes the head, and returns whether it leaves the connection open, as {@code wish} asks. */
  static boolean writeHead(
      ServerConnection connection, Head request, Response response, long length, boolean wish) {
    Fields fields = (Fields) response.headers();
    Encoder out = writeFields(connection, response);
    int status = response.status();
    boolean sendsBody = sendsBody(request, response);
    if (sendsBody) {
      out.framing(length);
    } else if (status == 304 || Status.allowsBody(status)) {
      boolean given = length == 0 && out.lengthFrom(fields);
      if (!given && status != 304) {
        out.framing(length);
      }
    }
    boolean told = fields.asksToClose();
    boolean keepAlive = wish && !told && !(sendsBody && length == Head.UNTIL_CLOSE);
    if (status != 101 && (keepAlive ? request.isHttp10() : !told)) {
      out.connection(keepAlive);
    }
    out.endLine();
    return keepAlive;
  }

  static void writeContinue(ServerConnection connection) {
    Encoder out = connection.encoder();
    out.statusLine(100);
    out.endLine();
  }

  /** Writes all of the answer to a head that could not be read. */
  static void writeRefusal(ServerConnection connection, Response response, boolean withBody) {
    byte[] body = BytesBody.arrayOf(response.body());
    Encoder out = writeFields(connection, response);
    out.framing(body.length);
    out.connection(false);
    out.endLine();
    if (withBody) {
      out.bytes(body);
    }
  }

  private static Encoder writeFields(ServerConnection connection, Response response) {
    Fields fields = (Fields) response.headers();
    Encoder out = connection.encoder();
    out.statusLine(response.status());
    out.fields(fields);
    out.dateUnlessIn(fields, connection.worker.date.get());
    return out;
  }
}
