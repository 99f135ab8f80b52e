package io.hv.sim;

import io.hv.loop.driver.ChannelFile;
import io.hv.loop.driver.DatagramSocket;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.FileHandle;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.loop.driver.SocketKind;
import io.hv.time.TimeStamp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One loop's driver, which asks the engine for a turn whenever a real poll would return. */
final class SimDriver implements Driver, Actor {
  private static final int MAX_DISPATCH = 256;

  /** Far below the engine's limit, since each such turn may run thousands of tasks. */
  private static final int MAX_RESTLESS_TURNS = 10_000;

  final World world;
  final Host host;
  final String loopName;

  private final Engine engine;
  private final RandomGenerator random;
  private final Set<SimChannel> watched = new LinkedHashSet<>();
  private final SequencedSet<SimChannel> ready = new LinkedHashSet<>();
  private List<SimChannel> found = List.of();
  private Runnable turn = () -> {};
  private Timeline.Event alarm;
  private @Nullable ByteBuffer ioBuffer;
  private int restlessTurns;
  private boolean inTurn;
  private boolean closed;

  SimDriver(World world, Host host) {
    this.world = world;
    this.host = host;
    loopName = host.nextLoopName();
    engine = world.engine;
    random = engine.random.split();
    alarm = engine.timeline.at(Timeline.NEVER, this::wake);
  }

  /** Sets what a turn is, and asks for the first. */
  void start(Runnable turn) {
    this.turn = turn;
    wake();
  }

  @Override
  public void takeTurn() {
    if (closed) {
      return;
    }
    // This is where a real poll would return.
    found = ready.isEmpty() ? List.of() : ready.stream().limit(MAX_DISPATCH).toList();
    inTurn = true;
    try {
      turn.run();
    } finally {
      inTurn = false;
    }
  }

  @Override
  public String describe() {
    return "loop " + loopName;
  }

  void watch(SimChannel channel) {
    watched.add(channel);
  }

  void forget(SimChannel channel) {
    watched.remove(channel);
    ready.remove(channel);
  }

  /** Notes whether a channel is ready for something that it has an interest in. */
  void setReady(SimChannel channel, boolean isReady) {
    if (!isReady) {
      ready.remove(channel);
    } else if (ready.add(channel) && !inTurn) {
      wake();
    }
  }

  @Override
  public String name() {
    return "simulated";
  }

  @Override
  public long nanoTime() {
    return engine.timeline.now();
  }

  @Override
  public TimeStamp now() {
    return world.now().plus(host.clockError);
  }

  @Override
  public RandomGenerator random() {
    return random;
  }

  @Override
  public ByteBuffer ioBuffer() {
    if (ioBuffer == null) {
      ioBuffer = ByteBuffer.allocateDirect(IO_BUFFER_BYTES);
    }
    return ioBuffer;
  }

  @Override
  public void poll(long deadlineNanos) {
    boolean restless = deadlineNanos <= nanoTime();
    restlessTurns = restless ? restlessTurns + 1 : 0;
    if (restlessTurns == MAX_RESTLESS_TURNS) {
      restlessTurns = 0;
      engine.failures.add(engine.standstill(this, MAX_RESTLESS_TURNS));
    }
    if (restless || !ready.isEmpty()) {
      wake();
    } else if (deadlineNanos != alarm.time()) {
      engine.timeline.cancel(alarm);
      alarm = engine.timeline.at(deadlineNanos, this::wake);
    }
  }

  @Override
  public boolean dispatch() {
    boolean called = false;
    for (SimChannel channel : found) {
      if (ready.contains(channel)) {
        ready.addLast(channel);
        channel.callBack();
        called = true;
        restlessTurns = 0;
      }
    }
    found = List.of();
    return called;
  }

  @Override
  public void wake() {
    engine.wake(this);
  }

  @Override
  public Listener listen(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    Options checked = new Options(SocketKind.ofStream(address).check(options));
    return address instanceof UnixDomainSocketAddress path
        ? SimListener.unix(this, path, checked)
        : SimListener.tcp(this, resolved(address), checked);
  }

  @Override
  public Socket connect(SocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    Options checked = new Options(SocketKind.ofStream(address).check(options));
    return address instanceof UnixDomainSocketAddress path
        ? Handshake.unix(this, path, checked)
        : Handshake.tcp(this, Host.destination(resolved(address)), checked);
  }

  @Override
  public DatagramSocket bind(InetSocketAddress address, Map<SocketOption<?>, Object> options)
      throws IOException {
    return SimDatagramSocket.bind(
        this, resolved(address), new Options(SocketKind.UDP.check(options)));
  }

  static InetSocketAddress resolved(SocketAddress address) {
    if (!(address instanceof InetSocketAddress inet)) {
      throw new UnsupportedAddressTypeException();
    }
    if (inet.isUnresolved()) {
      throw new UnresolvedAddressException();
    }
    return inet;
  }

  @Override
  public List<InetAddress> resolve(String name) throws IOException {
    return world.names.resolve(name);
  }

  @Override
  public FileHandle openFile(Path path) throws IOException {
    return ChannelFile.open(path);
  }

  @Override
  public void offload(Runnable work) {
    engine.workers.start(loopName, work);
  }

  @Override
  public boolean isSimulated() {
    return true;
  }

  @Override
  public void simulateWait(BooleanSupplier done, long timeoutNanos) {
    engine.waitFor(done, timeoutNanos);
  }

  @Override
  public void close() {
    closed = true;
    engine.timeline.cancel(alarm);
    List.copyOf(watched).forEach(SimChannel::close);
  }
}
