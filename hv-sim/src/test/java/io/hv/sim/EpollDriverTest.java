package io.hv.sim;

import io.hv.loop.driver.Driver;
import io.hv.loop.system.Drivers;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
final class EpollDriverTest extends HostDriverContract {
  @Override
  Driver open() {
    return Drivers.open("epoll");
  }
}
