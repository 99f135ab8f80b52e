package io.hv.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hv.loop.EventLoop;
import io.hv.loop.EventLoopGroup;
import io.hv.net.Buffer;
import io.hv.net.ConnectionHandler;
import io.hv.net.Framing;
import io.hv.net.TcpConnection;
import io.hv.net.TcpServer;
import io.hv.timer.Timer;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * An in-memory store that speaks enough of Redis's protocol, RESP, for its clients. Each expiring
 * key has a timer of its own. Strings here hold one byte in each character, so any value survives.
 */
@Command(name = "kv", description = "Stores keys that can expire; try it with redis-cli -p 6380.")
final class KeyValue implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(KeyValue.class);

  /** What a key or an argument is reckoned to cost besides its bytes. */
  private static final int OVERHEAD_BYTES = 256;

  @Mixin ServerOptions options = new ServerOptions(6380);

  @Override
  public void run() {
    try (StopSignal stop = StopSignal.install();
        EventLoopGroup loops = options.startLoops();
        TcpServer server =
            server(loops, Runtime.getRuntime().maxMemory() / 2)
                .listen(options.host, options.port)) {
      log.info("listening on {}", options.address(server.port()));
      stop.awaitThen(server::shutdown);
    }
  }

  static TcpServer.Builder server(EventLoopGroup loops, long maxStoredBytes) {
    Store store = new Store(loops.next(), maxStoredBytes);
    return TcpServer.on(loops)
        // Some clients write a whole pipeline before they read, so let many replies wait.
        .highWaterMark(64 << 20)
        .outputLimit(128 << 20)
        .handlerPerConnection(() -> new Session(store));
  }

  /** Reads commands: arrays of strings that each say their length, or lines as people type them. */
  private static final class Session implements ConnectionHandler {
    private static final int MAX_COMMAND_BYTES = 16 << 20;
    private static final Framing LINES = Framing.lines();
    private static final Pattern WORD = Pattern.compile("([\"'])(.*?)\\1|\\S+", Pattern.DOTALL);

    private final Store store;
    private final List<String> words = new ArrayList<>();
    private int wordsToCome;
    private int wordBytes = -1;
    private int commandBytes;
    private int searched;

    Session(Store store) {
      this.store = store;
    }

    @Override
    public void onMessage(TcpConnection connection, Buffer in) {
      try {
        // What is left unread comes again once the client has taken enough replies.
        while (connection.isWritable() && (wordBytes < 0 ? readLine(in) : readWord(in))) {
          if (wordsToCome == 0 && !words.isEmpty()) {
            reply(connection, store.run(words));
            if (words.getFirst().equalsIgnoreCase("QUIT")) {
              connection.close();
            }
            words.clear();
            commandBytes = 0;
          }
        }
      } catch (ProtocolException malformed) {
        reply(connection, "-ERR Protocol error: " + malformed.getMessage());
        connection.close();
      }
    }

    private boolean readLine(Buffer in) throws ProtocolException {
      int length = LINES.frameLength(in, searched);
      searched = length == Framing.UNKNOWN ? in.readableBytes() : 0;
      if (length == Framing.UNKNOWN) {
        return false;
      }
      String line = in.readString(length, ISO_8859_1);
      if (wordsToCome > 0) {
        wordBytes = count('$', line, MAX_COMMAND_BYTES - OVERHEAD_BYTES - commandBytes);
        commandBytes += wordBytes + OVERHEAD_BYTES;
      } else if (line.startsWith("*")) {
        wordsToCome = count('*', line, MAX_COMMAND_BYTES / OVERHEAD_BYTES);
      } else {
        WORD.matcher(line).results().forEach(w -> words.add(w.group(w.start(2) < 0 ? 0 : 2)));
      }
      return true;
    }

    private boolean readWord(Buffer in) throws ProtocolException {
      if (in.readableBytes() < wordBytes + 2) {
        return false;
      }
      words.add(in.readString(wordBytes, ISO_8859_1));
      if (in.readByte() != '\r' || in.readByte() != '\n') {
        throw new ProtocolException("a string of " + wordBytes + " bytes is not followed by CRLF");
      }
      wordBytes = -1;
      wordsToCome--;
      return true;
    }

    private static int count(char mark, String line, int max) throws ProtocolException {
      try {
        if (line.charAt(0) == mark && line.endsWith("\r\n")) {
          int count = Integer.parseInt(line, 1, line.length() - 2, 10);
          if (count >= 0 && count <= max) {
            return count;
          }
        }
      } catch (NumberFormatException _) {
        // The message below covers this too.
      }
      throw new ProtocolException(
          "expected " + mark + ", a number up to " + max + " and CRLF, not " + quote(line));
    }

    private static void reply(TcpConnection connection, String reply) {
      connection.send((reply + "\r\n").getBytes(ISO_8859_1));
    }
  }

  /** Runs commands one at a time, for any loop, and returns each reply without its last CRLF. */
  private static final class Store {
    private static final Duration LONGEST_LIFE = Duration.ofDays(36_500);
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}");

    private record Entry(String value, @Nullable Timer expiry) {}

    private final Map<String, Entry> entries = new HashMap<>();
    private final EventLoop timers;
    private long freeBytes;

    Store(EventLoop timers, long freeBytes) {
      this.timers = timers;
      this.freeBytes = freeBytes;
    }

    synchronized String run(List<String> words) {
      try {
        return switch (words.getFirst().toUpperCase(Locale.ROOT)) {
          case "PING" -> words.size() == 1 ? "+PONG" : bulk(first(words, 1));
          case "ECHO" -> bulk(first(words, 1));
          case "GET" -> get(first(words, 1));
          case "SET" -> set(first(words, words.size() > 3 ? 4 : 2), words);
          case "DEL" -> delete(words);
          case "EXPIRE" -> expire(first(words, 2), life("EX", words.get(2)));
          case "TTL" -> ":" + secondsLeft(find(first(words, 1)));
          case "DBSIZE" -> ":" + entries.size();
          case "QUIT" -> "+OK";
          default -> "-ERR unknown command " + quote(words.getFirst());
        };
      } catch (IllegalArgumentException mistake) {
        return "-ERR " + mistake.getMessage();
      }
    }

    private String get(String key) {
      Entry entry = find(key);
      return entry == null ? "$-1" : bulk(entry.value);
    }

    private String set(String key, List<String> words) {
      Duration life = words.size() > 3 ? life(words.get(3), words.get(4)) : null;
      if (life != null && !life.isPositive()) {
        return "-ERR invalid expire time in 'set' command";
      }
      String value = words.get(2);
      Entry old = entries.get(key);
      if (cost(key, value) > freeBytes + (old == null ? 0 : cost(key, old.value))) {
        return "-OOM the store is full; delete some keys, or raise -Xmx in JAVA_OPTS";
      }
      put(key, value, life);
      return "+OK";
    }

    private String delete(List<String> words) {
      checkCount(words, Math.max(1, words.size() - 1));
      int deleted = 0;
      for (String key : words.subList(1, words.size())) {
        deleted += find(key) == null ? 0 : 1;
        remove(key);
      }
      return ":" + deleted;
    }

    private String expire(String key, Duration life) {
      Entry entry = find(key);
      if (entry == null) {
        return ":0";
      }
      put(key, entry.value, life);
      return ":1";
    }

    private long secondsLeft(@Nullable Entry entry) {
      if (entry == null) {
        return -2;
      }
      return entry.expiry == null ? -1 : Math.round(nanosLeft(entry.expiry) / 1e9);
    }

    private void put(String key, String value, @Nullable Duration life) {
      remove(key);
      Timer expiry = life == null ? null : timers.runAfter(life, () -> find(key));
      entries.put(key, new Entry(value, expiry));
      freeBytes -= cost(key, value);
    }

    /** Drops a key whose time is up. Its timer calls this, and a command may get here first. */
    private synchronized @Nullable Entry find(String key) {
      Entry entry = entries.get(key);
      if (entry != null && entry.expiry != null && nanosLeft(entry.expiry) <= 0) {
        remove(key);
        return null;
      }
      return entry;
    }

    private void remove(String key) {
      if (entries.remove(key) instanceof Entry(String value, Timer expiry)) {
        freeBytes += cost(key, value);
        if (expiry != null) {
          expiry.cancel();
        }
      }
    }

    private long nanosLeft(Timer expiry) {
      return expiry.deadlineNanos() - timers.nanoTime();
    }

    private static long cost(String key, String value) {
      return (long) OVERHEAD_BYTES + key.length() + value.length();
    }

    private static Duration life(String unit, String number) {
      if (!INTEGER.matcher(number).matches()) {
        throw new IllegalArgumentException(quote(number) + " is not an integer");
      }
      Duration life =
          switch (unit.toUpperCase(Locale.ROOT)) {
            case "EX" -> Duration.ofSeconds(Long.parseLong(number));
            case "PX" -> Duration.ofMillis(Long.parseLong(number));
            default -> throw new IllegalArgumentException("expected EX or PX, not " + quote(unit));
          };
      if (life.compareTo(LONGEST_LIFE) > 0) {
        throw new IllegalArgumentException("invalid expire time: over 100 years");
      }
      return life;
    }

    private static String first(List<String> words, int arguments) {
      checkCount(words, arguments);
      return words.get(1);
    }

    private static void checkCount(List<String> words, int arguments) {
      if (words.size() != 1 + arguments) {
        throw new IllegalArgumentException(
            "wrong number of arguments for " + quote(words.getFirst()) + " command");
      }
    }

    private static String bulk(String value) {
      return "$" + value.length() + "\r\n" + value;
    }
  }

  /** Keeps a client's text from ending the error line that repeats it. */
  private static String quote(String text) {
    return "'" + "%.64s".formatted(text).replaceAll("\\p{Cntrl}", " ").strip() + "'";
  }
}
