package io.hv.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BodyTest {
  @TempDir Path folder;

  @Test
  void bytesAreUnaffectedByChangesToTheArraysThatGoInAndOut() {
    byte[] array = {1};
    Body body = Body.of(array);
    array[0] = 2;
    body.bytes()[0] = 3;

    assertThat(body.bytes()).containsExactly(1);
  }

  @Test
  void bytesSurviveBeingSavedAndReadBack() throws IOException {
    byte[] bytes = new byte[300_000];
    new Random(1).nextBytes(bytes);
    Path file = folder.resolve("a");

    assertThat(Body.of(bytes).saveTo(file).join()).isEqualTo(300_000);
    assertThat(Body.file(file).collect(300_000).join().bytes()).isEqualTo(bytes);
    assertThat(Body.empty().saveTo(file).join()).isZero();
    assertThat(file).isEmptyFile();
  }

  @Test
  void brokenStreamLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    Tap tap = new Tap();
    CompletableFuture<Long> saved = Body.stream(tap).saveTo(file);

    tap.send("new");
    tap.fail(new IOException("broken"));

    assertThat(saved.exceptionNow()).hasMessage("broken");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  void fileThatCannotBeWrittenCancelsTheStream() {
    Tap tap = new Tap();
    CompletableFuture<Long> saved = Body.stream(tap).saveTo(folder.resolve("no/such"));

    tap.send("a");

    assertThat(saved.exceptionNow()).isInstanceOf(NoSuchFileException.class);
    assertThat(tap.cancelled).isTrue();
  }

  @Test
  void streamIsReadOnceAndCancelledPastItsLimit() {
    Tap tap = new Tap();
    Body body = Body.stream(tap);
    CompletableFuture<Body> first = body.collect(3);

    tap.send("ab");
    tap.send("cd");

    assertThat(first.exceptionNow()).hasMessageContaining("limit of 3 bytes");
    assertThat(tap.cancelled).isTrue();
    assertThat(body.collect(3).exceptionNow()).hasMessageContaining("has been read");
    assertThatThrownBy(body::bytes).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void fileIsClosedWhenReadDiscardedOrTooShort() throws IOException {
    Path path = Files.writeString(folder.resolve("a"), "0123456789");
    FileChannel read = FileChannel.open(path);
    FileChannel discarded = FileChannel.open(path);
    FileChannel tooShort = FileChannel.open(path);

    assertThat(Body.file(read, 2, 3).collect(99).join().text()).isEqualTo("234");
    Body.file(discarded, 0, 1).discard();
    assertThat(Body.file(tooShort, 0, 11).collect(99).exceptionNow())
        .isInstanceOf(EOFException.class);

    assertThat(read.isOpen() || discarded.isOpen() || tooShort.isOpen()).isFalse();
  }
}
