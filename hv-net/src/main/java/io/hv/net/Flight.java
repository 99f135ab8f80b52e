package io.hv.net;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * What an engine has to say to the handshake records that have come so far.
 *
 * @param records what to send, which after a failure is the alert
 */
record Flight(SSLEngine engine, ByteBuffer records, boolean finished, @Nullable Exception failure) {
  /**
   * Runs the engine until it needs more input. This is all of a handshake's arithmetic, which is
   * more than its delegated tasks, and it belongs off the loop.
   */
  static Flight answer(SSLEngine engine, ByteBuffer input, ByteBuffer scratch) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    boolean finished = false;
    Exception failure = null;
    try {
      finished = run(engine, input, scratch, output);
    } catch (SSLException | RuntimeException e) {
      failure = e;
      try {
        engine.closeOutbound();
        run(engine, input.limit(0), scratch, output);
      } catch (SSLException | RuntimeException _) {
        // The engine closes after its alert, and the first failure is the one to tell.
      }
    }
    return new Flight(engine, ByteBuffer.wrap(output.toByteArray()), finished, failure);
  }

  private static boolean run(
      SSLEngine engine, ByteBuffer input, ByteBuffer scratch, ByteArrayOutputStream output)
      throws SSLException {
    while (true) {
      HandshakeStatus status = engine.getHandshakeStatus();
      SSLEngineResult result;
      if (status == HandshakeStatus.NEED_TASK) {
        engine.getDelegatedTask().run();
        continue;
      } else if (status == HandshakeStatus.NEED_UNWRAP) {
        result = engine.unwrap(input, scratch.clear());
      } else {
        // When the engine claims to need nothing, a task has failed, and this call throws why.
        result = engine.wrap(ByteBuffer.allocate(0), scratch.clear());
        output.write(scratch.array(), scratch.arrayOffset(), scratch.position());
      }
      if (result.getHandshakeStatus() == HandshakeStatus.FINISHED) {
        return true;
      }
      if (result.getStatus() == Status.BUFFER_UNDERFLOW) {
        return false;
      }
      if (result.getStatus() != Status.OK
          || result.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING) {
        throw new SSLHandshakeException("the peer broke it off");
      }
    }
  }
}
