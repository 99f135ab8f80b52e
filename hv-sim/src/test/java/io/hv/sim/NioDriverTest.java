package io.hv.sim;

import io.hv.loop.driver.Driver;
import io.hv.loop.system.Drivers;

final class NioDriverTest extends HostDriverContract {
  @Override
  Driver open() {
    return Drivers.open("nio");
  }
}
