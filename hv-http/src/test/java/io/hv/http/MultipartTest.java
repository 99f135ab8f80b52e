package io.hv.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Forms made by hand, with no server. */
class MultipartTest {
  static final String TYPE = "multipart/form-data; boundary=xyz";
  static final String END = "--xyz--\r\n";

  private final Tap tap = new Tap();

  static String part(String parameters, String content) {
    return "--xyz\r\nContent-Disposition: form-data; " + parameters + "\r\n\r\n" + content + "\r\n";
  }

  private static Request posted(String body) {
    return Request.post("/", TYPE, Body.of(body));
  }

  private Multipart tapped() {
    return Multipart.of(Request.post("/", TYPE, Body.stream(tap)));
  }

  private static String refusal(Request request) {
    HttpException refusal = catchThrowableOfType(HttpException.class, request::parts);
    return refusal.status() + " " + refusal.getMessage();
  }

  @Test
  void fieldsAndFilesAreToldApart() {
    Request request =
        posted(
            part("name=tag", "é")
                + part("name=\"tag\"", "")
                + part("name=\"photo\"; filename=\"é;1.txt\"\r\ncontent-type: image/png", "a\r\n")
                + END);

    assertThat(request.form("tag")).contains("é");
    assertThat(request.formParams()).hasToString("{tag=[é, ]}");
    Part photo = request.part("photo").orElseThrow();
    assertThat(photo.filename()).contains("é;1.txt");
    assertThat(photo.contentType()).isEqualTo("image/png");
    assertThat(photo.body().text()).isEqualTo("a\r\n");
    assertThat(request.parts().getFirst().contentType()).isEqualTo("text/plain");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FileName = a.txt                                  | a.txt
          filename="say %22hi%22 100%.txt"                  | say "hi" 100%.txt
          filename="say \\"hi\\"; name=b"                   | say "hi"; name=b
          filename="C:\\Users\\ann\\a.txt"                  | a.txt
          filename="../../a.txt"                            | a.txt
          filename="=?utf-8?B?w6k=?="; filename*=utf-8''%C3%A9%0A | é_
          filename=".."                                     |
          filename="a\\"                                    |
          filename=""                                       |
          """)
  void filenameIsReadAsClientsWriteItAndNamesNoFolder(String written, String expected) {
    Part part = posted(part("name=a; " + written, "") + END).part("a").orElseThrow();

    assertThat(part.filename().orElse(null)).isEqualTo(expected);
  }

  @Test
  void preamblePaddingEpilogueAndAPartWithNoContentAreAllowed() {
    String body = "hello\r\n--x:z \t\r\nCONTENT-DISPOSITION:Form-Data;NAME=a\r\n\r\n--x:z--bye";
    String type = "Multipart/Form-Data;charset=utf-8; Boundary=\"x:z\"";

    assertThat(Request.post("/", type, Body.of(body)).formParams()).hasToString("{a=[]}");
    assertThat(posted("--xyz--").parts()).isEmpty();
  }

  @Test
  void malformedFormIsRefusedWithItsCause() {
    String good = part("name=a", "b");

    assertThat(refusal(posted(good))).startsWith("400").contains("--xyz--");
    assertThat(refusal(posted((good + END).replace("\r", "")))).contains("400", "bare LF");
    assertThat(refusal(posted(part("filename=a", "") + END))).contains("400", "needs Content-Disp");
    assertThat(refusal(posted(part("name=a\r\nb", "") + END))).contains("400", "not Name: value");
    assertThat(refusal(posted("--xyzz\r\n\r\n" + END))).contains("400", "followed by \"z\"");
    assertThat(refusal(Request.post("/", "a/b", Body.empty()))).startsWith("415");
    assertThat(refusal(Request.post("/", "multipart/form-data", Body.empty())))
        .contains("400", "boundary");
  }

  @Test
  void partsAndTheirHeadsAreLimited() {
    assertThat(posted(part("name=a", "").repeat(1000) + END).parts()).hasSize(1000);
    assertThat(refusal(posted(part("name=a", "").repeat(1001) + END))).contains("413", "1000");
    assertThat(refusal(posted("--xyz\r\n" + "a".repeat(9000)))).contains("413", "8192");
    assertThat(refusal(posted(part("name=a" + "\r\nb:".repeat(16), "")))).contains("413", "16");
  }

  @Test
  void anySplitOfContentThatResemblesTheBoundaryGivesTheSameParts() {
    String[] pieces = {"\r", "\n", "\r\n", "\r\n-", "\r\n--", "\r\n--xy", "-", "a"};
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<String> contents = new ArrayList<>();
      StringBuilder body = new StringBuilder();
      for (int i = random.nextInt(4); i > 0; i--) {
        StringBuilder content = new StringBuilder();
        random.ints(random.nextInt(8), 0, pieces.length).forEach(n -> content.append(pieces[n]));
        contents.add(content.toString());
        body.append(part("name=a", content.toString()));
      }
      body.append(END);
      List<String> streamed = new ArrayList<>();
      CompletableFuture<Void> done =
          tapped().forEach(p -> p.body().collect(99).thenAccept(all -> streamed.add(all.text())));

      for (int at = 0, next; at < body.length(); at = next) {
        next = Math.min(body.length(), at + 1 + random.nextInt(1 + seed % 20));
        tap.send(body.substring(at, next));
      }
      tap.complete();

      assertThat(done).as("seed " + seed).isCompleted();
      assertThat(streamed).as("seed " + seed).isEqualTo(contents);
      assertThat(posted(body.toString()).parts()).map(p -> p.body().text()).isEqualTo(contents);
    }
  }

  @Test
  void manyPartsThatAreTakenAtOnceDoNotDeepenTheStack() {
    List<Part> seen = new ArrayList<>();
    Multipart form = Multipart.of(posted(part("name=a", "b").repeat(20_000) + END), 20_000, 100);

    assertThat(form.forEach(part -> CompletableFuture.completedFuture(seen.add(part))))
        .isCompleted();
    assertThat(seen).hasSize(20_000);
  }

  @Test
  void nothingIsReadUntilSomeoneWaitsAndASkippedPartSaysSo() throws Exception {
    Multipart form = tapped();
    assertThat(tap.requested).hasValue(0);
    var first = form.next();
    tap.send(part("name=a", "1") + part("name=b", "2"));
    assertThat(tap.requested).hasValue(1);

    Part second = form.next().get().orElseThrow();
    var text = second.body().collect(9);
    tap.send(END);

    assertThat(text.get().bytes()).isEqualTo("2".getBytes(UTF_8));
    assertThatThrownBy(first.get().orElseThrow().body().collect(9)::get)
        .hasMessageContaining("skipped");
    form.close();
    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void fileThatIsCutShortOrHoldsTheBoundaryIsNotSaved(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("file"), "old");
    for (String rest : List.of("", "\r\n--xyzzy\r\n\r\n" + END)) {
      CompletableFuture<Void> done = tapped().forEach(part -> part.body().saveTo(file));

      tap.send(part("name=a", "new" + rest));
      tap.complete();

      assertThatThrownBy(done::get).hasCauseInstanceOf(HttpException.class);
      assertThat(file).hasContent("old");
      assertThat(folder.toFile().list()).containsExactly("file");
    }
  }
}
