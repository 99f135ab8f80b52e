package io.hv.examples;

import static io.hv.examples.Logging.log;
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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/**
 * An in-memory store that speaks enough of Redis's protocol, RESP, for its clients. Each expiring
 * key has a timer of its own. Strings here hold one byte in each character, so any value survives.
 */
@Command(name = "kv", description = "Stores keys that can expire; try it with redis-cli -p 6380.")
final class KeyValue implements Runnable {
  /** What a key is reckoned to cost besides its bytes. */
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
            connection.send((store.run(words) + "\r\n").getBytes(ISO_8859_1));
            if (words.getFirst().equalsIgnoreCase("QUIT")) {
              connection.close();
            }
            words.clear();
            commandBytes = 0;
          }
        }
      } catch (ProtocolException | IllegalArgumentException malformed) {
        connection.send("-ERR Protocol error: " + malformed.getMessage() + "\r\n");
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
      if (wordsToCome == 0 && !line.startsWith("*")) {
        WORD.matcher(line).results().forEach(w -> words.add(w.group(w.start(2) < 0 ? 0 : 2)));
      } else if (!line.endsWith("\r\n") || (wordsToCome > 0 && !line.startsWith("$"))) {
        throw new ProtocolException("expected * or $, a number and CRLF, not " + quote(line));
      } else if (wordsToCome == 0) {
        wordsToCome = (int) number(line.substring(1, length - 2), 0, 65_536);
      } else {
        wordBytes =
            (int) number(line.substring(1, length - 2), 0, MAX_COMMAND_BYTES - commandBytes);
        commandBytes += wordBytes;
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
  }

  /** Runs commands one at a time, for any loop, and returns each reply without its last CRLF. */
  private static final class Store {
    private static final Duration LONGEST_LIFE = Duration.ofDays(36_500);

    private record Entry(String value, long cost, @Nullable Timer expiry) {}

    private final Map<String, Entry> entries = new HashMap<>();
    private final EventLoop timers;
    private long freeBytes;

    Store(EventLoop timers, long freeBytes) {
      this.timers = timers;
      this.freeBytes = freeBytes;
    }

    synchronized String run(List<String> words) {
      String name = words.getFirst().toUpperCase(Locale.ROOT);
      String key = words.size() > 1 ? words.get(1) : "";
      Entry entry = find(key);
      try {
        // A command is known by its name and its number of arguments, of which DEL takes any.
        return switch (name + "/" + Math.min(words.size() - 1, name.equals("DEL") ? 1 : 9)) {
          case "PING/0" -> "+PONG";
          case "PING/1", "ECHO/1" -> bulk(key);
          case "GET/1" -> entry == null ? "$-1" : bulk(entry.value);
          case "SET/2" -> put(key, words.get(2), null);
          case "SET/4" -> put(key, words.get(2), life(words.get(3), words.get(4), 1));
          case "DEL/1" ->
              ":" + words.stream().skip(1).filter(k -> find(k) != null && remove(k)).count();
          case "EXPIRE/2" -> expire(key, entry, life("EX", words.get(2), Integer.MIN_VALUE));
          case "TTL/1" -> ":" + (entry == null ? -2 : secondsLeft(entry.expiry));
          case "DBSIZE/0" -> ":" + entries.size();
          case "QUIT/0" -> "+OK";
          default ->
              "-ERR unknown command or wrong number of arguments: " + quote(words.getFirst());
        };
      } catch (IllegalArgumentException mistake) {
        return "-ERR " + mistake.getMessage();
      }
    }

    private String expire(String key, @Nullable Entry entry, Duration life) {
      return entry != null && put(key, entry.value, life).equals("+OK") ? ":1" : ":0";
    }

    private long secondsLeft(@Nullable Timer expiry) {
      return expiry == null ? -1 : Math.round(nanosLeft(expiry) / 1e9);
    }

    private String put(String key, String value, @Nullable Duration life) {
      long cost = (long) OVERHEAD_BYTES + key.length() + value.length();
      Entry old = entries.get(key);
      if (cost > freeBytes + (old == null ? 0 : old.cost)) {
        return "-OOM the store is full; delete some keys, or raise -Xmx in JAVA_OPTS";
      }
      remove(key);
      Timer expiry = life == null ? null : timers.runAfter(life, () -> find(key));
      entries.put(key, new Entry(value, cost, expiry));
      freeBytes -= cost;
      return "+OK";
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

    private boolean remove(String key) {
      Entry entry = entries.remove(key);
      freeBytes += entry == null ? 0 : entry.cost;
      if (entry != null && entry.expiry != null) {
        entry.expiry.cancel();
      }
      return entry != null;
    }

    private long nanosLeft(Timer expiry) {
      return expiry.deadlineNanos() - timers.nanoTime();
    }

    private static Duration life(String unit, String amount, long least) {
      return switch (unit.toUpperCase(Locale.ROOT)) {
        case "EX" -> Duration.ofSeconds(number(amount, least, LONGEST_LIFE.toSeconds()));
        case "PX" -> Duration.ofMillis(number(amount, least, LONGEST_LIFE.toMillis()));
        default -> throw new IllegalArgumentException("expected EX or PX, not " + quote(unit));
      };
    }

    private static String bulk(String value) {
      return "$" + value.length() + "\r\n" + value;
    }
  }

  private static long number(String text, long min, long max) {
    try {
      long number = Long.parseLong(text);
      if (number >= min && number <= max) {
        return number;
      }
    } catch (NumberFormatException _) {
      // The message below covers this too.
    }
    throw new IllegalArgumentException(
        quote(text) + " is not an integer from " + min + " to " + max);
  }

  /** Keeps a client's text from ending the error line that repeats it. */
  private static String quote(String text) {
    return "'" + "%.64s".formatted(text).replaceAll("\\p{Cntrl}", " ").strip() + "'";
  }
}
