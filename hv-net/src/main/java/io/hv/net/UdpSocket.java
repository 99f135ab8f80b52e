package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.DatagramSocket;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sends and receives datagrams on one loop, which it does not own. Every method is safe from any
 * thread, and only {@link #close} blocks.
 *
 * <p>A send keeps no reference to its argument and follows that thread's earlier sends. It returns
 * false, having dropped the datagram, if the send queue is full or the socket is closed. True does
 * not mean that the datagram will arrive: this is UDP.
 */
public final class UdpSocket implements AutoCloseable {
  /** What UDP's length field leaves after its header. IPv4 carries 20 bytes fewer. */
  private static final int MAX_BYTES = 65_527;

  private final EventLoop loop;
  private final InetSocketAddress address;
  private final DatagramPump pump;

  private UdpSocket(Builder builder, DatagramSocket socket) {
    loop = builder.loop;
    address = (InetSocketAddress) socket.localAddress();
    DatagramHandler handler = builder.handler;
    pump =
        new DatagramPump(
            loop,
            socket,
            builder.sendQueueLimit,
            (in, from) -> handler.onDatagram(this, in, from),
            Objects.requireNonNullElseGet(builder.onFailure, this::failureLog));
  }

  /** Begins a socket on a loop. */
  public static Builder on(EventLoop loop) {
    return new Builder(Objects.requireNonNull(loop, "loop"));
  }

  /**
   * Consumes a buffer and sends it as one datagram.
   *
   * @throws IllegalArgumentException if the address is unresolved, or no datagram is that long
   */
  public boolean send(Buffer datagram, InetSocketAddress to) {
    if (to.isUnresolved()) {
      throw new IllegalArgumentException(
          "cannot send to " + Text.of(to) + ", which is unresolved; look it up in loop.offload");
    }
    int count = datagram.readableBytes();
    if (count > MAX_BYTES) {
      throw new IllegalArgumentException(
          "a datagram has at most 65507 bytes, or 65527 over IPv6, but this has " + count);
    }
    return pump.send(datagram.array(), datagram.take(count), count, to);
  }

  /** Sends an array as one datagram. */
  public boolean send(byte[] datagram, InetSocketAddress to) {
    return send(Buffer.wrap(datagram), to);
  }

  /** Sends text as one datagram, in UTF-8. */
  public boolean send(String datagram, InetSocketAddress to) {
    return send(datagram.getBytes(UTF_8), to);
  }

  /** Returns the address that it is bound to. */
  public InetSocketAddress address() {
    return address;
  }

  /** Returns its port, which the system chose if it was asked for 0. */
  public int port() {
    return address.getPort();
  }

  /** Returns the loop that runs its callbacks. */
  public EventLoop loop() {
    return loop;
  }

  /** Returns false once it has begun to close, or its loop has ended. */
  public boolean isOpen() {
    return pump.isOpen();
  }

  /**
   * Stops receiving and refuses further sends, then closes once its queue has been sent or {@code
   * grace} is over.
   *
   * @return a future that completes when the port is free
   */
  public CompletableFuture<Void> shutdown(Duration grace) {
    return pump.shutdown(Objects.requireNonNull(grace, "grace"));
  }

  /** Shuts down with no grace, and waits for that unless the caller is on a loop. */
  @Override
  public void close() {
    loop.core().awaitShutdown(shutdown(Duration.ZERO));
  }

  @Override
  public String toString() {
    return "UdpSocket[" + Text.of(address) + "]";
  }

  private BiConsumer<InetSocketAddress, IOException> failureLog() {
    Throttle warnings = new Throttle(loop, Duration.ofSeconds(1));
    return (to, cause) -> {
      if (warnings.allows()) {
        LoggerFactory.getLogger(UdpSocket.class)
            .warn("cannot send a datagram to {}: {}", Text.of(to), Text.of(cause));
      }
    };
  }

  /** The settings of a socket. A builder is for one thread, and can be used more than once. */
  public static final class Builder {
    private record Membership(InetAddress group, NetworkInterface on) {}

    private final EventLoop loop;
    private final Map<SocketOption<?>, Object> options = new HashMap<>();
    private final List<Membership> memberships = new ArrayList<>();
    private DatagramHandler handler = (_, _, _) -> {};
    private @Nullable BiConsumer<InetSocketAddress, IOException> onFailure;
    private int sendQueueLimit = 1 << 20;

    private Builder(EventLoop loop) {
      this.loop = loop;
    }

    /** Sets what gets the datagrams. A socket that has no handler drops them. */
    public Builder handler(DatagramHandler handler) {
      this.handler = Objects.requireNonNull(handler, "handler");
      return this;
    }

    /**
     * Sets what hears, on the loop, of a datagram that the system refused, for instance for want of
     * a route. The socket carries on. The default logs at most one a second.
     */
    public Builder onSendFailure(BiConsumer<InetSocketAddress, IOException> listener) {
      onFailure = Objects.requireNonNull(listener, "listener");
      return this;
    }

    /**
     * Refuses a send that finds this much waiting for the loop or for room in the system. Each
     * datagram counts 128 bytes more than its own. 1 MiB by default.
     */
    public Builder sendQueueLimit(int bytes) {
      Checks.positive("sendQueueLimit", bytes);
      sendQueueLimit = bytes;
      return this;
    }

    /** Sets a socket option, such as SO_RCVBUF, SO_BROADCAST or IP_MULTICAST_TTL. */
    public <T> Builder option(SocketOption<T> option, T value) {
      options.put(option, option.type().cast(Objects.requireNonNull(value, "value")));
      return this;
    }

    /**
     * Joins a multicast group on an interface. Bind to {@code 0.0.0.0} or {@code ::}, on the
     * group's port. Unless set otherwise, SO_REUSEADDR is then on, so that members can share a
     * host, and IP_MULTICAST_IF is the first interface that was joined on.
     */
    public Builder join(InetAddress group, NetworkInterface on) {
      if (!group.isMulticastAddress()) {
        throw new IllegalArgumentException(
            group.getHostAddress() + " is no multicast group; those are 224.0.0.0/4 and ff00::/8");
      }
      memberships.add(new Membership(group, Objects.requireNonNull(on, "interface")));
      options.putIfAbsent(StandardSocketOptions.SO_REUSEADDR, true);
      options.putIfAbsent(StandardSocketOptions.IP_MULTICAST_IF, on);
      return this;
    }

    /**
     * Binds on this thread and starts to receive.
     *
     * @param host a name, or an IPv4 or IPv6 address; {@code 0.0.0.0} or {@code ::} for all
     * @param port 0 lets the system choose
     * @throws UncheckedIOException if it cannot, with the address and the reason
     */
    public UdpSocket bind(String host, int port) {
      return bind(Addresses.of(host, port));
    }

    /** The same for an address. */
    public UdpSocket bind(InetSocketAddress address) {
      DatagramSocket socket;
      try {
        var resolved = (InetSocketAddress) Addresses.resolve(loop, address).getFirst();
        socket = loop.core().driver().bind(resolved, Map.copyOf(options));
      } catch (IOException e) {
        throw new UncheckedIOException("cannot bind to " + Text.of(address) + ": " + Text.of(e), e);
      }
      try {
        memberships.forEach(membership -> join(socket, membership));
        UdpSocket bound = new UdpSocket(this, socket);
        loop.runInLoop(bound.pump::settle);
        return bound;
      } catch (RuntimeException e) {
        socket.close();
        throw e;
      }
    }

    private static void join(DatagramSocket socket, Membership membership) {
      try {
        socket.join(membership.group, membership.on);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot join %s on %s: %s"
                .formatted(membership.group.getHostAddress(), membership.on.getName(), Text.of(e)),
            e);
      }
    }
  }
}
