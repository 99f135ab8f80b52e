package io.hv.net;

import io.hv.loop.EventLoop;
import io.hv.loop.driver.Driver;
import io.hv.loop.driver.LoopCore;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** What all sockets of one loop share, and the list of them for when the loop ends. */
final class LoopSockets implements AutoCloseable {
  /** Something that holds a descriptor or a promise, and must hear if the loop ends first. */
  interface Member {
    void onLoopEnd();
  }

  final EventLoop loop;
  final LoopCore core;
  final ByteBuffer io;
  final Line line;
  final ArrayPool pool = new ArrayPool();
  final SequencedSet<Member> members = new LinkedHashSet<>();

  /** Holds one read, behind at most as many bytes that were left from before. */
  final Chunk landing = new Chunk(new byte[2 * Driver.IO_BUFFER_BYTES], false);

  /** What a framing writes a small outgoing frame through. */
  final Buffer frame = Buffer.create();

  private final List<Connection> unsettled = new ArrayList<>();
  private final Runnable settleAll = this::settleAll;

  private LoopSockets(EventLoop loop) {
    this.loop = loop;
    core = loop.core();
    line = new Line(loop);
    io = core.driver().ioBuffer();
  }

  /** On the loop. */
  static LoopSockets of(EventLoop loop) {
    return loop.core().local(LoopSockets.class, () -> new LoopSockets(loop));
  }

  /** Has a connection settled when the present phase of the turn ends. */
  void settleLater(Connection connection) {
    if (unsettled.isEmpty()) {
      core.defer(settleAll);
    }
    unsettled.add(connection);
  }

  private void settleAll() {
    for (int i = 0; i < unsettled.size(); i++) {
      unsettled.get(i).settle();
    }
    unsettled.clear();
  }

  @Override
  public void close() {
    while (!members.isEmpty()) {
      members.removeFirst().onLoopEnd();
    }
  }
}
