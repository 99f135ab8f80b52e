package io.hv.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.loop.driver.Driver;
import io.hv.loop.driver.Socket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;

/** A host that a test works through its driver, one system call at a time. */
record Machine(Driver driver) {
  Machine(Simulation sim, String host) {
    this(sim.loop(host).core().driver());
  }

  InetSocketAddress at(String name, int port) throws IOException {
    return new InetSocketAddress(driver.resolve(name).getFirst(), port);
  }

  Socket connect(String name, int port) throws IOException {
    return driver.connect(at(name, port), Map.of());
  }

  ByteBuffer bytes(String text) {
    return driver.ioBuffer().clear().put(text.getBytes(UTF_8)).flip();
  }

  /** Reads all that is there, with "|" for the end of input. */
  String drain(Socket socket) throws IOException {
    ByteBuffer buffer = driver.ioBuffer().clear();
    int count;
    do {
      count = socket.read(buffer);
    } while (count > 0);
    return UTF_8.decode(buffer.flip()) + (count < 0 ? "|" : "");
  }
}
