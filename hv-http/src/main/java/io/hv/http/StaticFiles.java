package io.hv.http;

import io.hv.http.content.Conditional;
import io.hv.http.content.FileTree;
import io.hv.http.content.Folder;
import io.hv.http.content.Listing;
import io.hv.http.content.MediaTypes;
import io.hv.http.content.Resources;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serves the file that a route's {@code *} names: see {@link Router#files}. Immutable.
 *
 * <p>It answers conditional requests and single ranges, and gives a folder's {@code index.html}.
 * These look like files that do not exist: {@code ..}, a name that starts with a dot (but {@code
 * .well-known}), a link that leads to one or out of the folder, and a pipe or a device.
 */
public final class StaticFiles implements Handler {
  private static final String INDEX = "index.html";

  private final FileTree tree;
  private final boolean listings;
  private final Headers headers;
  private final Handler notFound;

  private StaticFiles(FileTree tree, boolean listings, Headers headers, Handler notFound) {
    this.tree = tree;
    this.listings = listings;
    this.headers = headers;
    this.notFound = notFound;
  }

  private static StaticFiles of(FileTree tree) {
    return new StaticFiles(tree, false, Conditional.DEFAULT_HEADERS, Dispatcher::notFound);
  }

  /**
   * Serves a folder as it is at each request. Files are opened on the loop, so it should be on a
   * local disk. Links are checked just before a file is opened, which does not hold against a local
   * user who can write to the folder and swaps one in between.
   *
   * @throws IllegalArgumentException if it is not a folder
   */
  public static StaticFiles folder(Path folder) {
    return of(new Folder(folder));
  }

  /**
   * Serves the folder of resources that holds {@code member}, such as {@code
   * App.class.getResource("/web/index.html")}, from a jar, a run-time image or a folder of classes.
   * All of it is read into memory now.
   *
   * @throws IllegalArgumentException for null, which is how the JDK says that a resource is missing
   * @throws UncheckedIOException if it cannot be read
   */
  public static StaticFiles resources(@Nullable URL member) {
    if (member == null) {
      throw new IllegalArgumentException(
          "the resource was not found: name a file, as in getResource(\"/web/index.html\")");
    }
    return of(Resources.around(member));
  }

  /** Lists the folders that have no {@code index.html}, up to 10,000 names each. */
  public StaticFiles withListings() {
    return new StaticFiles(tree, true, headers, notFound);
  }

  /** Sets {@code Cache-Control}. The default, {@code no-cache}, has browsers ask each time. */
  public StaticFiles withCacheControl(String value) {
    return new StaticFiles(tree, listings, headers.with("Cache-Control", value), notFound);
  }

  StaticFiles orElse(Handler missing) {
    return new StaticFiles(tree, listings, headers, missing);
  }

  @Override
  public Reply handle(Request request) throws Exception {
    return Objects.requireNonNullElse(find(request), notFound).handle(request);
  }

  /** Returns what answers a GET of the request's path, or null if nothing is there. */
  @Nullable Handler find(Request request) {
    String rawPath = request.rawPath();
    String path = request.pathParam("*");
    boolean asFolder = rawPath.endsWith("/");
    List<String> names = path.isEmpty() ? List.of() : List.of(path.split("/"));
    // A file has one path, so that no other spelling leads round a filter that guards it.
    boolean plain = !rawPath.contains("//") && !rawPath.contains("%2F") && !rawPath.contains("%2f");
    FileTree.Entry entry = plain && FileTree.arePublic(names) ? tree.find(names) : null;
    if (entry instanceof FileTree.File file && !asFolder) {
      return sending(file, names.getLast());
    }
    if (entry instanceof FileTree.Directory directory) {
      if (tree.find(FileTree.child(names, INDEX)) instanceof FileTree.File index) {
        return asFolder ? sending(index, INDEX) : StaticFiles::addSlash;
      }
      if (listings) {
        return asFolder
            ? get -> Listing.of(get, directory, !names.isEmpty())
            : StaticFiles::addSlash;
      }
    }
    return null;
  }

  private Handler sending(FileTree.File file, String name) {
    return request -> Conditional.answer(request, file.open(request), MediaTypes.of(name), headers);
  }

  /** The location is relative, so it holds behind a proxy and cannot name another host. */
  private static Response addSlash(Request request) {
    String path = request.rawPath();
    String query = request.rawQuery().map(text -> "?" + text).orElse("");
    return Response.redirect(301, "." + path.substring(path.lastIndexOf('/')) + "/" + query);
  }
}
