package io.hv.http;

import static io.hv.http.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StaticFilesTest extends ServerFixture {
  private static final String DATE = "Mon, 04 Jan 2021 10:00:00 GMT";
  private static final String EARLIER = "Mon, 04 Jan 2021 09:59:59 GMT";
  private static final String WHOLE = "200 0123456789";
  private static final String MISSING = "404 Not Found\n";

  @TempDir Path outside;
  private Path root;

  @BeforeEach
  void fill() throws IOException {
    root = outside.resolve("public");
    Files.setLastModifiedTime(
        write("ten.txt", "0123456789"), FileTime.from(Instant.parse("2021-01-04T10:00:00.5Z")));
    Files.writeString(outside.resolve("secret"), "secret");
    routes.files("/s", root).files("/list/", StaticFiles.folder(root).withListings());
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    return Files.writeString(root.resolve(name), text);
  }

  private String get(String path, String... headers) throws IOException {
    return send(head("GET " + path, headers)).readResponse();
  }

  private String ten(String... headers) throws IOException {
    return get("/s/ten.txt", headers);
  }

  private String headOf(String path, String... headers) throws IOException {
    return send(head("GET " + path, headers)).readHead();
  }

  private String etag(String path) throws IOException {
    return headOf(path).replaceAll("(?s).*ETag: (\\S+).*", "$1");
  }

  @Test
  void fileComesWithItsTypeAndValidatorsAndHeadWithoutItsBytes() throws IOException {
    RawClient client = send(head("HEAD /s/ten.txt", "Range: bytes=0-1") + head("GET /s/ten.txt"));

    assertThat(client.readHead())
        .contains("200 OK", "Content-Type: text/plain; charset=utf-8", "Content-Length: 10")
        .contains("Last-Modified: " + DATE, "ETag: \"", "Accept-Ranges: bytes", "no-cache");
    assertThat(client.readResponse()).isEqualTo(WHOLE);
    write("APP.MJS", "");
    assertThat(headOf("/s/APP.MJS")).contains("text/javascript", "Content-Length: 0");
  }

  @Test
  void rangesAreCutToTheFileAndThoseThatMakeNoSenseAreIgnored() throws IOException {
    assertThat(ten("Range: bytes=5-99")).isEqualTo("206 56789");
    assertThat(headOf("/s/ten.txt", "Range: bytes=5-99")).contains("Content-Range: bytes 5-9/10");
    assertThat(headOf("/s/ten.txt", "Range: bytes=10-")).contains(" 416 ", "bytes */10");
    assertThat(headOf("/s/ten.txt", "Range: bytes=-3")).contains(" 206 ", "bytes 7-9/10");
    assertThat(ten("Range: bytes=-0")).startsWith("416");
    assertThat(ten("Range: Bytes=8-99999999999999999999")).isEqualTo("206 89");
    assertThat(ten("Range: bytes=-99")).isEqualTo("206 0123456789");
    for (String ignored : List.of("bytes=5-2", "bytes=-", "lines=1-2", "bytes=0-1,4-5")) {
      assertThat(ten("Range: " + ignored)).isEqualTo(WHOLE);
    }
  }

  @Test
  void filesEitherSideOfTheSizeThatIsCopiedArriveWholeAndInOrder() throws IOException {
    String copied = "c".repeat(16 * 1024);
    String sent = "0123456789".repeat(10_000);
    write("copied", copied);
    write("sent", sent);

    RawClient client =
        send(head("GET /s/sent") + head("GET /s/copied") + head("GET /s/sent", "Range: bytes=5-"));

    assertThat(client.readResponse()).isEqualTo("200 " + sent);
    assertThat(client.readResponse()).isEqualTo("200 " + copied);
    assertThat(client.readResponse()).isEqualTo("206 " + sent.substring(5));
  }

  @Test
  void conditionsAreWeighedInTheOrderOfTheRfc() throws IOException {
    String etag = etag("/s/ten.txt");

    assertThat(ten("If-None-Match: \"x\", W/" + etag)).isEqualTo("304 ");
    assertThat(ten("If-None-Match: \"x\"", "If-Modified-Since: " + DATE)).isEqualTo(WHOLE);
    for (String date :
        List.of(DATE, "Monday, 04-Jan-21 10:00:00 GMT", "Mon Jan  4 10:00:00 2021")) {
      assertThat(ten("If-Modified-Since: " + date)).isEqualTo("304 ");
    }
    assertThat(ten("If-Modified-Since: " + EARLIER)).isEqualTo(WHOLE);
    assertThat(ten("If-Modified-Since: yesterday")).isEqualTo(WHOLE);
    assertThat(ten("If-Match: W/" + etag)).startsWith("412");
    assertThat(ten("If-Match: *", "If-Unmodified-Since: " + EARLIER)).isEqualTo(WHOLE);
    assertThat(ten("If-Unmodified-Since: " + EARLIER)).startsWith("412");
    assertThat(ten("Range: bytes=9-", "If-Range: " + etag)).isEqualTo("206 9");
    assertThat(ten("Range: bytes=9-", "If-Range: " + DATE)).isEqualTo("206 9");
    assertThat(ten("Range: bytes=9-", "If-Range: W/" + etag)).isEqualTo(WHOLE);

    write("ten.txt", "9876543210");
    assertThat(ten("If-None-Match: " + etag)).isEqualTo("200 9876543210");
  }

  @Test
  void nothingHiddenOrOutsideIsServed() throws IOException {
    write(".git/config", "secret");
    write("sub/a", "a");
    Files.createSymbolicLink(root.resolve("out"), outside.resolve("secret"));
    Files.createSymbolicLink(root.resolve("up"), outside);
    Files.createSymbolicLink(root.resolve("git"), root.resolve(".git"));
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    Files.createSymbolicLink(root.resolve("sub/index.html"), outside.resolve("secret"));

    String paths =
        "../secret %2e%2e/secret ..%2fsecret sub/../../secret ..%5csecret .git/config out up/secret"
            + " git/config loop sub/ sub//a sub%2Fa ten.txt/ ten.txt/x ten.txt%00 %ff ";
    for (String path : (paths + outside.resolve("secret") + " " + "x".repeat(999)).split(" ", -1)) {
      assertThat(get("/s/" + path)).as(path).isEqualTo(MISSING);
    }
    assertThat(get("/list/")).contains("ten.txt").doesNotContain("git", "\"out", "\"up", "loop");
  }

  @Test
  void wellKnownAndLinksWithinTheFolderAreServed() throws IOException {
    write(".well-known/a+b c", "known");
    Files.createSymbolicLink(root.resolve("alias"), Path.of("ten.txt"));
    Files.createSymbolicLink(root.resolve("self"), root);

    assertThat(get("/s/.well-known/a+b%20c")).isEqualTo("200 known");
    assertThat(get("/s/self/alias")).isEqualTo(WHOLE);
  }

  @Test
  void nameInChineseIsServed() throws IOException {
    Files.writeString(Path.of(URI.create(root.toUri() + "%E6%96%87%E4%BB%B6.txt")), "你好");

    assertThat(get("/s/文件.txt")).isEqualTo("200 你好");
    assertThat(get("/s/%E6%96%87%E4%BB%B6.txt")).isEqualTo("200 你好");
  }

  @Test
  void folderGivesItsIndexAtThePathWithASlash() throws IOException {
    write("index.html", "top");
    write("a b/index.html", "inner");

    assertThat(get("/s/")).isEqualTo("200 top");
    assertThat(get("/s/a%20b/")).isEqualTo("200 inner");
    assertThat(headOf("/s")).contains(" 301 ", "Location: ./s/\r");
    assertThat(headOf("/s/a%20b?x=1")).contains("Location: ./a%20b/?x=1\r");
  }

  @Test
  void listingsAreOptInAndEscaped() throws IOException {
    write("<i>/a: \"<b>&#?", "x");

    assertThat(get("/s/")).isEqualTo(MISSING);
    assertThat(get("/list/%3Ci%3E/"))
        .contains("<h1>/list/&lt;i&gt;/</h1>", "href=\"../\"")
        .contains("<a href=\"a%3A%20%22%3Cb%3E%26%23%3F\">a: \"&lt;b&gt;&amp;#?</a>");
  }

  @Test
  void missingFileGoesToTheHookAndMissingFolderFailsAtOnce() throws IOException {
    routes.notFound(_ -> Response.text("app"));

    assertThatThrownBy(() -> routes.files("/x", root.resolve("typo"))).hasMessageContaining("typo");
    assertThat(get("/s/nothing")).isEqualTo("200 app");
  }

  @Test
  void otherMethodsGet405OnlyWhereThereIsAFile() throws IOException {
    routes.files("/", root);

    assertThat(send(head("POST /ten.txt")).readHead()).contains(" 405 ", "GET, HEAD, OPTIONS\r");
    assertThat(send(head("POST /list/")).readHead()).contains(" 405 ");
    assertThat(send(head("POST /hello")).readHead()).contains(" 405 ");
    assertThat(send(head("PUT /echo")).readHead()).contains(" 405 ", "Allow: OPTIONS, POST\r");
    for (String start : List.of("POST /nothing", "POST /", "OPTIONS /s/x", "DELETE /../secret")) {
      assertThat(send(head(start)).readResponse()).as(start).isEqualTo(MISSING);
    }
  }

  @Test
  void fileFromAHandlerAnswersRangesAndConditionsOfAGet() throws IOException {
    Handler video = request -> Response.file(request, "video/mp4", root.resolve("ten.txt"));
    routes.route(Router.ANY_METHOD, "/video", video).get("/blocking", Handler.blocking(video));

    for (String path : List.of("/video", "/blocking")) {
      assertThat(headOf(path)).contains("video/mp4", "Accept-Ranges: bytes", DATE, "no-cache");
      assertThat(get(path)).isEqualTo(WHOLE);
      assertThat(get(path, "Range: bytes=2-4")).isEqualTo("206 234");
      assertThat(get(path, "Range: bytes=10-")).startsWith("416");
      assertThat(get(path, "If-None-Match: " + etag(path))).isEqualTo("304 ");
    }
    assertThat(send(head("POST /video", "If-None-Match: *")).readResponse()).isEqualTo(WHOLE);
  }

  @Test
  void requestMadeByHandGetsAFileWithoutALoop() {
    Request request = Request.get("/s/ten.txt").withHeader("Range", "bytes=7-");

    Response response = routes.handle(request).toFuture().join();

    assertThat(response.header("Last-Modified")).contains(DATE);
    assertThat(response.body().collect(10).join().text()).isEqualTo("789");
  }

  @Test
  void resourcesAreServedFromAJarAFolderOrTheImage() throws IOException {
    Path jar = outside.resolve("an app.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String name : List.of("web/index.html", "web/js/a.js", "web/A.class", "other")) {
        out.putNextEntry(new ZipEntry(name));
        out.write(name.getBytes(UTF_8));
      }
    }
    URI index = URI.create("jar:" + jar.toUri() + "!/web/index.html");
    URI inImage = URI.create("jrt:/java.base/sun/net/www/content-types.properties");
    routes
        .files("/jar", StaticFiles.resources(index.toURL()).withCacheControl("max-age=60"))
        .files("/dir", StaticFiles.resources(root.resolve("ten.txt").toUri().toURL()))
        .files("/jrt", StaticFiles.resources(inImage.toURL()));

    assertThat(get("/jar/")).isEqualTo("200 web/index.html");
    assertThat(get("/jar/js/a.js", "Range: bytes=4-5")).isEqualTo("206 js");
    assertThat(headOf("/jar/", "If-None-Match: " + etag("/jar/"))).contains(" 304 ", "max-age=60");
    assertThat(get("/jar/A.class")).isEqualTo(MISSING);
    assertThat(get("/jar/../other")).isEqualTo(MISSING);
    assertThat(get("/dir/ten.txt")).isEqualTo(WHOLE);
    assertThat(get("/jrt/content-types.properties")).startsWith("200");
  }
}
