package io.hv.http.client;

import io.hv.http.Headers;
import io.hv.http.HttpException;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.body.BytesBody;
import io.hv.http.body.Loops;
import io.hv.loop.EventLoop;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPInputStream;

/** Inflates a collected response. */
final class Gunzip {
  /** Less than this is inflated in about the time that it takes to reach another thread. */
  private static final int OFFLOAD_BYTES = 4 * 1024;

  private Gunzip() {}

  /**
   * Returns false if the sender has its own plan, wants a range, which cannot be inflated, or wants
   * only the head, which would then not give the length of what a GET returns.
   */
  static boolean suits(Request request) {
    return !request.headers().contains("Accept-Encoding")
        && !request.headers().contains("Range")
        && !request.method().equals("HEAD");
  }

  static boolean isUsedBy(Response response) {
    if (!response.headers().contains("Content-Encoding")) {
      return false;
    }
    String codings = String.join(",", response.headers().tokens("Content-Encoding"));
    return (codings.equalsIgnoreCase("gzip") || codings.equalsIgnoreCase("x-gzip"))
        && response.body().length().orElseThrow() > 0;
  }

  /** Gives the response as if it had been sent plain, on the loop. It stops at the limit. */
  static CompletableFuture<Response> inflate(EventLoop loop, Response response, int maxBytes) {
    boolean small = response.body().length().orElseThrow() < OFFLOAD_BYTES;
    return Loops.offload(small ? null : loop, () -> inflate(response, maxBytes));
  }

  private static Response inflate(Response response, int maxBytes) throws IOException {
    byte[] packed = BytesBody.arrayOf(response.body());
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      byte[] plain = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw new HttpException(
            413, "the body inflates to more than the limit of " + maxBytes + " bytes");
      }
      Headers headers = response.headers().without("Content-Encoding").without("Content-Length");
      return Response.of(response.status(), headers, new BytesBody(plain));
    } catch (IOException e) {
      throw new IOException("its gzip is damaged or cut short", e);
    }
  }
}
