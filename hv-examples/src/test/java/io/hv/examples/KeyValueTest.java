package io.hv.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.net.TcpClient;
import io.hv.net.TcpConnection;
import io.hv.sim.Simulation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store on simulated time, over a network that splits reads at random. */
class KeyValueTest {
  private final Simulation sim = Simulation.seeded(5);
  private final StringBuilder replies = new StringBuilder();
  private TcpConnection client;

  @BeforeEach
  void connect() {
    KeyValue.server(sim.loops("kv", 2), 2 << 20).listen("kv", 6380);
    client =
        sim.await(
            TcpClient.on(sim.loop("user"))
                .handler((_, in) -> replies.append(in.readString(in.readableBytes(), ISO_8859_1)))
                .connectOnce("kv", 6380));
  }

  @AfterEach
  void closeSimulation() {
    sim.close();
  }

  /** Returns the replies, with a space for each CRLF. */
  private String ask(String commands) {
    replies.setLength(0);
    client.send(commands.getBytes(ISO_8859_1));
    sim.runFor(ZERO);
    return replies.toString().replace("\r\n", " ").strip();
  }

  private static String array(String... words) {
    StringBuilder command = new StringBuilder("*" + words.length + "\r\n");
    for (String word : words) {
      command.append("$" + word.length() + "\r\n" + word + "\r\n");
    }
    return command.toString();
  }

  @Test
  void storesAnyBytesEvenIfTheyArriveOneAtATime() {
    StringBuilder all = new StringBuilder();
    for (char c : (array("SET", "", "\0\n\377") + array("GET", "")).toCharArray()) {
      all.append(ask(String.valueOf(c)));
    }

    assertThat(all).hasToString("+OK$3 \0\n\377");
  }

  @Test
  void takesCommandsAsPeopleTypeThem() {
    assertThat(ask("ping\n\r\n  Set\tk  \"two words\"\r\nget 'k'\ndel k k other\nget k\n"))
        .isEqualTo("+PONG +OK $9 two words :1 $-1");
    assertThat(ask("quit\nping\n")).isEqualTo("+OK");
    assertThat(client.isOpen()).isFalse();
  }

  @Test
  void aKeyGoesOnTimeThoughNobodyAsksForIt() {
    ask("SET a 1 PX 1500\nSET b 2 ex 10\nSET c 3\n");

    sim.runFor(ofMillis(1499));
    assertThat(ask("DBSIZE\nTTL b\nTTL c\n")).isEqualTo(":3 :9 :-1");
    sim.runFor(ofMillis(1));
    assertThat(ask("DBSIZE\nTTL a\n")).isEqualTo(":2 :-2");
  }

  @Test
  void setAndExpireReplaceAKeysTimer() {
    ask("SET a 1 EX 1\nSET a 2\nSET b 1 EX 1\nSET c 1\n");

    assertThat(ask("EXPIRE b 5\nEXPIRE none 5\nEXPIRE c -1\nGET c\n")).isEqualTo(":1 :0 :1 $-1");
    sim.runFor(ofSeconds(2));
    assertThat(ask("GET a\nTTL b\n")).isEqualTo("$1 2 :3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET\n",
        "DEL\n",
        "SET k\n",
        "SET k v EX\n",
        "SET k v EX 0\n",
        "SET k v EX soon\n",
        "SET k v XX 1\n",
        "SET k v EX 999999999999999999\n",
        "*1\r\n$6\r\na\r\n+OK\r\n"
      })
  void aMistakeCostsOneErrorLine(String command) {
    assertThat(ask(command + "DBSIZE\n")).startsWith("-ERR ").endsWith(" :0");
    assertThat(replies).hasLineCount(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*x\r\n", "*1\r\n$-5\r\n", "*1\r\n$2147483647\r\n", "*1\r\n$1\r\nabc"})
  void brokenFramingIsNamedAndEndsTheConnection(String command) {
    assertThat(ask(command)).startsWith("-ERR Protocol error: ");
    assertThat(client.isOpen()).isFalse();
  }

  @Test
  void aFullStoreRefusesUntilThereIsRoom() {
    String megabyte = "x".repeat(1 << 20);

    assertThat(ask(array("SET", "a", megabyte).repeat(2) + array("SET", "b", megabyte)))
        .startsWith("+OK +OK -OOM ");
    assertThat(ask("DEL a\n" + array("SET", "b", megabyte))).isEqualTo(":1 +OK");
  }

  @Test
  void repliesBeyondTheOutputLimitWaitForTheClient() {
    ask(array("SET", "a", "x".repeat(1 << 20)));
    long[] received = {0};
    TcpConnection reader =
        sim.await(
            TcpClient.on(client.loop())
                .handler((_, in) -> received[0] += in.readBytes().length)
                .connectOnce("kv", 6380));

    reader.send("GET a\n".repeat(150));
    sim.runFor(ofSeconds(1));

    assertThat(received[0]).isEqualTo(150L * ((1 << 20) + "$1048576\r\n\r\n".length()));
  }
}
