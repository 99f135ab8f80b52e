package io.hv.loop.nio;

import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.InterruptFlag;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.host.HostDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Waits with a selector. That can report more channels than one dispatch may call, so the rest wait
 * in a queue, and it is asked again only when all have had their turn.
 */
public final class NioDriver extends HostDriver {
  private final ArrayDeque<SelectionKey> ready = new ArrayDeque<>();
  private final Consumer<SelectionKey> enqueue = ready::add;
  private final Selector selector;
  private final Alarm alarm;

  private NioDriver(Selector selector) {
    this.selector = selector;
    this.alarm = new Alarm(selector);
  }

  /** Opens one. */
  public static Driver open() throws IOException {
    return new NioDriver(Selector.open());
  }

  @Override
  public String name() {
    return "nio";
  }

  @Override
  public void poll(long deadlineNanos) {
    requireOpen();
    if (ready.isEmpty()) {
      select(deadlineNanos != NO_WAIT && alarm.ringBy(deadlineNanos), enqueue);
    }
  }

  private void select(boolean block, Consumer<SelectionKey> action) {
    try (var _ = InterruptFlag.setAside()) {
      if (block) {
        selector.select(action);
      } else {
        selector.selectNow(action);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("the selector failed: " + e.getMessage(), e);
    }
  }

  @Override
  public boolean dispatch() {
    boolean called = false;
    for (int i = 0; i < BATCH && !ready.isEmpty(); i++) {
      SelectionKey key = ready.remove();
      if (key.isValid()) {
        called |= ((NioChannel<?>) key.attachment()).onSelected(key.readyOps());
      }
    }
    return called;
  }

  @Override
  public void wake() {
    selector.wakeup();
  }

  @Override
  public FileHandle openFile(Path path) throws IOException {
    return ChannelFile.open(path);
  }

  @Override
  protected Listener openListener(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return NioListener.open(this, address, options);
  }

  @Override
  protected Socket openSocket(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return NioSocket.connect(this, address, options);
  }

  @Override
  protected DatagramSocket openDatagramSocket(
      InetSocketAddress address, Map<SocketOption<?>, Object> options) throws IOException {
    return NioDatagramSocket.open(this, address, options);
  }

  @Override
  protected void closeDescriptors() {
    alarm.cancel();
    ready.clear();
    for (SelectionKey key : List.copyOf(selector.keys())) {
      ((NioChannel<?>) key.attachment()).close();
    }
    Channels.closeQuietly(selector);
  }

  SelectionKey register(SelectableChannel channel, NioChannel<?> owner)
      throws ClosedChannelException {
    requireOpen();
    return channel.register(selector, 0, owner);
  }

  /** Frees the descriptors of closed channels, which a selector holds until it next selects. */
  void releaseClosed() {
    // Whatever is ready will be reported again, but a wake-up that this swallows would not.
    select(false, _ -> {});
    selector.wakeup();
  }
}
