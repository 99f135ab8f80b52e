package io.hv.loop.epoll;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(
    value = OS.LINUX,
    architectures = {"amd64", "aarch64"})
final class SockaddrTest {
  private final Scratch scratch = Scratch.get();

  @Test
  void ipv4IsWrittenPlainOrMappedAndKeptInSevenBytes() throws IOException {
    SocketAddress address = new InetSocketAddress("192.0.2.1", 65_000);

    assertThat(written(address, Sockaddr.AF_INET)).isEqualTo("0200fde8c00002010000000000000000");
    assertThat(Sockaddr.unpack(Sockaddr.pack(scratch))).isEqualTo(address);
    assertThat(written(address, Sockaddr.AF_INET6))
        .isEqualTo("0a00fde8" + "00000000" + "00000000000000000000ffffc0000201" + "00000000");
    assertThat(Sockaddr.pack(scratch)).hasSize(7);
    assertThat(Sockaddr.unpack(Sockaddr.pack(scratch))).isEqualTo(address);
  }

  @Test
  void ipv6KeepsItsScope() throws IOException {
    SocketAddress address = new InetSocketAddress(Inet6Address.ofLiteral("fe80::1%7"), 80);

    assertThat(written(address, Sockaddr.AF_INET6))
        .isEqualTo("0a000050" + "00000000" + "fe800000000000000000000000000001" + "07000000");
    assertThat(Sockaddr.unpackInet(Sockaddr.pack(scratch)).getAddress().getHostAddress())
        .isEqualTo("fe80:0:0:0:0:0:0:1%7");
  }

  @Test
  void unixPathEndsAtItsZeroAndAnAbstractNameIsEmpty() throws IOException {
    SocketAddress address = UnixDomainSocketAddress.of("/ab");

    assertThat(written(address, Sockaddr.AF_UNIX)).isEqualTo("01002f616200");
    assertThat(Sockaddr.unpack(Sockaddr.pack(scratch))).isEqualTo(address);
    scratch.struct().set(JAVA_BYTE, 2, (byte) 0);
    assertThat(Sockaddr.unpack(Sockaddr.pack(scratch))).isEqualTo(UnixDomainSocketAddress.of(""));
  }

  private String written(SocketAddress address, int family) throws IOException {
    int length = Sockaddr.write(address, family, scratch.struct().fill((byte) -1));
    scratch.length().set(JAVA_INT, 0, length);
    return HexFormat.of().formatHex(scratch.struct().asSlice(0, length).toArray(JAVA_BYTE));
  }
}
