package io.hv.net;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import io.hv.sim.Simulation;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AcceptorTest {
  @AutoClose private final Simulation sim = Simulation.seeded(8);
  private boolean exhausted = true;
  private int refusals;

  @Test
  void withoutDescriptorsItRestsBetweenTriesAndThenTakesWhoeverWaited() throws IOException {
    EventLoop loop = sim.loop("server");
    SocketAddress address = Addresses.of("127.0.0.1", 1);
    Listener listener = new Scarce(loop.core().driver().listen(address, Map.of()));
    List<Socket> accepted = new ArrayList<>();
    Acceptor acceptor =
        new Acceptor(listener, List.of(loop), () -> true, (_, s) -> accepted.add(s));
    acceptor.prepareToLog();
    loop.execute(acceptor::start);
    for (int i = 0; i < 3; i++) {
      TcpClient.on(loop).handler((_, _) -> {}).connect(address);
    }

    sim.runFor(ofSeconds(10));
    assertThat(refusals).isBetween(190, 210);

    exhausted = false;
    sim.runFor(ofSeconds(1));
    assertThat(accepted).hasSize(3);
  }

  @Test
  void untilLoggingHasStartedItTakesOnlyAFew() throws IOException {
    EventLoop loop = sim.loop("server");
    SocketAddress address = Addresses.of("127.0.0.1", 1);
    Listener listener = loop.core().driver().listen(address, Map.of());
    List<Socket> accepted = new ArrayList<>();
    Acceptor acceptor =
        new Acceptor(listener, List.of(loop), () -> true, (_, s) -> accepted.add(s));
    loop.execute(acceptor::start);
    for (int i = 0; i < 40; i++) {
      TcpClient.on(loop).handler((_, _) -> {}).connect(address);
    }

    sim.runFor(ofSeconds(1));
    assertThat(accepted).hasSizeBetween(8, 16);

    acceptor.prepareToLog();
    sim.runFor(ofSeconds(1));
    assertThat(accepted).hasSize(40);
  }

  /** Stays readable while it cannot accept, as a real listener does. */
  private final class Scarce implements Listener {
    private final Listener real;

    Scarce(Listener real) {
      this.real = real;
    }

    @Override
    public @Nullable Socket accept(Driver target) throws IOException {
      if (exhausted) {
        refusals++;
        throw new IOException("Too many open files");
      }
      return real.accept(target);
    }

    @Override
    public void watch(Callback callback) {
      real.watch(callback);
    }

    @Override
    public void interest(boolean read, boolean write) {
      real.interest(read, write);
    }

    @Override
    public SocketAddress localAddress() {
      return real.localAddress();
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
