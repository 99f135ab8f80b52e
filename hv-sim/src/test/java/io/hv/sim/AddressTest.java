package io.hv.sim;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Listener;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AddressTest {
  @AutoClose private final Simulation sim = Simulation.seeded(5);
  private final Machine api = new Machine(sim, "api");
  private final Machine user = new Machine(sim, "user");

  private Listener listen(Machine machine, String name, int port) throws IOException {
    return machine.driver().listen(machine.at(name, port), Map.of());
  }

  private boolean reaches(Machine from, String name, int port) throws IOException {
    try (Socket socket = from.connect(name, port)) {
      sim.runFor(ZERO);
      socket.finishConnect();
      return true;
    } catch (ConnectException refused) {
      return false;
    }
  }

  private List<String> resolve(String name) throws IOException {
    return user.driver().resolve(name).stream().map(InetAddress::getHostAddress).toList();
  }

  @Test
  void eachHostHasItsOwnLoopback() throws IOException {
    listen(api, "localhost", 80);

    assertThat(reaches(api, "127.0.0.1", 80)).isTrue();
    assertThat(reaches(api, "api", 80)).isFalse();
    assertThat(reaches(user, "api", 80)).isFalse();
    assertThat(reaches(user, "localhost", 80)).isFalse();
    listen(user, "localhost", 80);
  }

  @Test
  void theWildcardTakesEveryAddressOfItsHost() throws IOException {
    sim.network().addresses("api", "fd00::1", "10.1.0.1");
    listen(api, "0.0.0.0", 80);

    assertThat(resolve("api")).containsExactly("fd00:0:0:0:0:0:0:1", "10.1.0.1");
    assertThat(reaches(user, "fd00::1", 80)).isTrue();
    assertThat(reaches(user, "10.1.0.1", 80)).isTrue();
    assertThat(reaches(api, "::1", 80)).isTrue();
    assertThat(reaches(api, "0.0.0.0", 80)).isTrue();
  }

  @Test
  void oneAddressOfAHostCanRefuseWhileAnotherAccepts() throws IOException {
    sim.network().addresses("api", "10.1.0.1", "10.1.0.2");
    listen(api, "10.1.0.2", 80);

    assertThat(reaches(user, "10.1.0.1", 80)).isFalse();
    assertThat(reaches(user, "10.1.0.2", 80)).isTrue();
  }

  @Test
  void anAddressIsBoundOnceAndOnlyByItsHost() throws IOException {
    Listener first = listen(api, "api", 80);

    assertThatThrownBy(() -> listen(api, "0.0.0.0", 80)).isInstanceOf(BindException.class);
    assertThatThrownBy(() -> listen(user, "api", 81)).isInstanceOf(BindException.class);
    first.close();
    listen(api, "0.0.0.0", 80);
  }

  @Test
  void portsRunOutAndComeBack() throws IOException {
    Socket first = user.connect("api", 80);
    for (int i = 32769; i <= 60999; i++) {
      user.connect("api", 80);
    }
    assertThatThrownBy(() -> user.connect("api", 80)).hasMessageContaining("no free port");

    first.close();
    assertThat(user.connect("api", 80).localAddress()).isEqualTo(first.localAddress());
  }

  @Test
  void unixDomainPathsBelongToAHost() throws IOException {
    UnixDomainSocketAddress path = UnixDomainSocketAddress.of("/no/such/folder/api.sock");
    Listener listener = api.driver().listen(path, Map.of());

    api.driver().connect(path, Map.of()).write(api.bytes("hello"));
    sim.runFor(ZERO);

    assertThat(api.drain(listener.accept(api.driver()))).isEqualTo("hello");
    assertThatThrownBy(() -> user.driver().connect(path, Map.of())).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> api.driver().listen(path, Map.of())).isInstanceOf(BindException.class);
    user.driver().listen(path, Map.of());
  }

  @Test
  void namesAreComparedAsDnsDoes() throws IOException {
    assertThat(resolve("API.")).containsExactly("10.0.0.1");
    assertThat(resolve("LocalHost")).containsExactly("127.0.0.1");
    assertThatThrownBy(() -> resolve("nobody.invalid"))
        .isInstanceOf(UnknownHostException.class)
        .hasMessageContaining("nobody.invalid");
  }

  @Test
  void anAliasCanMoveAndVanish() throws IOException {
    sim.network().alias("db", "user", "api");
    assertThat(resolve("db")).containsExactly("10.0.0.2", "10.0.0.1");

    sim.network().alias("db", "api");
    assertThat(resolve("db")).containsExactly("10.0.0.1");

    sim.network().alias("db");
    assertThatThrownBy(() -> resolve("db")).isInstanceOf(UnknownHostException.class);
  }

  @Test
  void aLookUpCanBeSlowOrHangWhileLoopsRun() {
    EventLoop loop = sim.loop("user");
    sim.network()
        .lookUpTime("api", ofSeconds(5))
        .lookUpTime("user", ChronoUnit.FOREVER.getDuration());
    Future<?> hung = loop.offload(() -> resolve("user"));

    assertThat(sim.await(loop.offload(() -> resolve("api")))).containsExactly("10.0.0.1");
    assertThat(sim.elapsed()).isEqualTo(ofSeconds(5));
    sim.runFor(ofHours(100));
    assertThat(hung).isNotDone();
  }
}
