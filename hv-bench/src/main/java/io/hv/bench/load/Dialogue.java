package io.hv.bench.load;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import javax.net.SocketFactory;

/** How a client connects, the message that it sends, and how it reads and checks the reply. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Dialogue(Dialer dialer, byte[] message, Check reply) {

  /** Opens a connection that is ready for the message. */
  @FunctionalInterface
  public interface Dialer {
    /** The port is on the loopback address. */
    Socket dial(int port) throws Exception;
  }

  /** Reads one whole reply. */
  @FunctionalInterface
  public interface Check {
    /** Throws if it is not the right one. */
    void read(InputStream in) throws IOException;
  }

  /** Every byte of the reply is compared. */
  public static Dialogue exact(Dialer dialer, byte[] message, byte[] expected) {
    byte[] reply = new byte[expected.length];
    return new Dialogue(
        dialer,
        message,
        in -> {
          int received = in.readNBytes(reply, 0, reply.length);
          if (received < reply.length) {
            throw new EOFException(
                "the reply ends after " + received + " of " + reply.length + " bytes");
          }
          int wrong = Arrays.mismatch(expected, reply);
          if (wrong >= 0) {
            throw new IOException("the reply differs at byte " + wrong);
          }
        });
  }

  /** Dials over TCP. */
  public static Socket plain(int port) throws IOException {
    return dial(SocketFactory.getDefault(), port);
  }

  /** Dials over TLS. The first message completes the handshake. */
  public static Socket secure(int port) throws Exception {
    return dial(SelfSigned.TRUSTING.get(), port);
  }

  private static Socket dial(SocketFactory factory, int port) throws IOException {
    Socket socket = factory.createSocket(InetAddress.ofLiteral("127.0.0.1"), port);
    socket.setTcpNoDelay(true);
    socket.setSoLinger(true, 0); // Rounds would run out of ports if these stayed in TIME_WAIT.
    return socket;
  }
}
