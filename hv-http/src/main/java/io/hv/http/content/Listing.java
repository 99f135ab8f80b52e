package io.hv.http.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.http.Reply;
import io.hv.http.Request;
import io.hv.http.Response;
import io.hv.http.body.Loops;
import java.net.URLEncoder;
import java.util.List;

/** The page that shows a folder. It is made off the loop, since a folder can be large. */
public final class Listing {
  private static final int MAX_NAMES = 10_000;

  private Listing() {}

  public static Reply of(Request request, FileTree.Directory directory, boolean hasParent) {
    return Reply.later(
        Loops.offload(
            Loops.of(request),
            () -> page(request.path(), directory.list(MAX_NAMES + 1), hasParent)));
  }

  private static Response page(String title, List<String> names, boolean hasParent) {
    StringBuilder items = new StringBuilder(hasParent ? item("../") : "");
    names.stream()
        .limit(MAX_NAMES)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .forEach(name -> items.append(item(name)));
    if (names.size() > MAX_NAMES) {
      items.append("<li>Only " + MAX_NAMES + " of the names are shown.\n");
    }
    return Response.html(
        """
        <!doctype html>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width">
        <title>%1$s</title>
        <h1>%1$s</h1>
        <ul>
        %2$s</ul>
        """
            .formatted(escape(title), items));
  }

  private static String item(String name) {
    String link = URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("%2F", "/");
    return "<li><a href=\"" + link + "\">" + escape(name) + "</a>\n";
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
