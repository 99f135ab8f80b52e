package io.hv.http.content;

import java.util.Locale;

/** Media types by file name. The table is hv's own, so that every machine answers alike. */
public final class MediaTypes {
  private MediaTypes() {}

  /** Text is taken to be UTF-8. */
  public static String of(String name) {
    int dot = name.lastIndexOf('.');
    return switch (dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT)) {
      case "html", "htm" -> "text/html; charset=utf-8";
      case "css" -> "text/css; charset=utf-8";
      case "js", "mjs" -> "text/javascript; charset=utf-8";
      case "txt", "log" -> "text/plain; charset=utf-8";
      case "md" -> "text/markdown; charset=utf-8";
      case "csv" -> "text/csv; charset=utf-8";
      case "ics" -> "text/calendar; charset=utf-8";
      case "vtt" -> "text/vtt; charset=utf-8";
      case "json", "map" -> "application/json";
      case "webmanifest" -> "application/manifest+json";
      case "xml" -> "application/xml";
      case "xhtml" -> "application/xhtml+xml";
      case "atom" -> "application/atom+xml";
      case "rss" -> "application/rss+xml";
      case "yaml", "yml" -> "application/yaml";
      case "wasm" -> "application/wasm";
      case "pdf" -> "application/pdf";
      case "zip" -> "application/zip";
      case "gz", "tgz" -> "application/gzip";
      case "tar" -> "application/x-tar";
      case "m3u8" -> "application/vnd.apple.mpegurl";
      case "svg" -> "image/svg+xml";
      case "png" -> "image/png";
      case "jpg", "jpeg" -> "image/jpeg";
      case "gif" -> "image/gif";
      case "webp" -> "image/webp";
      case "avif" -> "image/avif";
      case "bmp" -> "image/bmp";
      case "ico" -> "image/vnd.microsoft.icon";
      case "woff" -> "font/woff";
      case "woff2" -> "font/woff2";
      case "ttf" -> "font/ttf";
      case "otf" -> "font/otf";
      case "mp3" -> "audio/mpeg";
      case "m4a" -> "audio/mp4";
      case "ogg", "opus" -> "audio/ogg";
      case "wav" -> "audio/wav";
      case "flac" -> "audio/flac";
      case "mp4", "m4v" -> "video/mp4";
      case "webm" -> "video/webm";
      case "mov" -> "video/quicktime";
      default -> "application/octet-stream";
    };
  }
}
