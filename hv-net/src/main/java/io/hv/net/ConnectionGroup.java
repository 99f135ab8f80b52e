package io.hv.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hv.loop.EventLoop;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Connections that get the same messages, on any number of loops. A connection leaves when it
 * closes. Safe on any thread: each thread's calls take effect in its order.
 *
 * <p>A broadcast costs one copy of the message and one task for each other loop. A member that does
 * not keep up is closed by its output limit or write timeout, and holds nobody else back.
 */
public final class ConnectionGroup {
  /** The members on one loop, which alone touches the set. */
  private record Branch(EventLoop loop, Set<ConnectionFront> members) {}

  private final List<Branch> branches = new CopyOnWriteArrayList<>();
  private final AtomicInteger size = new AtomicInteger();

  /** Makes an empty group. */
  public ConnectionGroup() {}

  /** Adds a connection, unless it is a member or has closed. */
  public void add(TcpConnection connection) {
    change((ConnectionFront) connection, true);
  }

  /** Removes a connection, if it is a member. */
  public void remove(TcpConnection connection) {
    change((ConnectionFront) connection, false);
  }

  private void change(ConnectionFront connection, boolean member) {
    Branch branch = branchOf(connection.loop());
    Runnable step =
        () -> {
          Set<ConnectionFront> members = branch.members;
          if (member
              ? !connection.isClosed() && members.add(connection)
              : members.remove(connection)) {
            connection.noteMembership(this, member);
            size.addAndGet(member ? 1 : -1);
          }
        };
    branch.loop.core().tryInLoop(step);
  }

  private synchronized Branch branchOf(EventLoop loop) {
    for (Branch branch : branches) {
      if (branch.loop == loop) {
        return branch;
      }
    }
    Branch branch = new Branch(loop, new LinkedHashSet<>());
    branches.add(branch);
    return branch;
  }

  /** Returns how many members there are, as far as their loops have heard. */
  public int size() {
    return size.get();
  }

  /** Sends an array to every member. */
  public void send(byte[] bytes) {
    broadcast(bytes.clone());
  }

  /** Consumes a buffer and sends it to every member. */
  public void send(Buffer buffer) {
    broadcast(buffer.readBytes());
  }

  /** Sends text to every member, as UTF-8. */
  public void send(String text) {
    broadcast(text.getBytes(UTF_8));
  }

  /** Consumes a payload, frames it once, and sends that to every member. */
  public void sendFrame(Framing framing, Buffer payload) {
    Buffer frame = Buffer.create();
    framing.wrap(payload, frame);
    send(frame);
  }

  /** Sends an array to every member as one frame. */
  public void sendFrame(Framing framing, byte[] payload) {
    sendFrame(framing, Buffer.wrap(payload));
  }

  /** Sends text to every member as one frame, in UTF-8. */
  public void sendFrame(Framing framing, String payload) {
    sendFrame(framing, payload.getBytes(UTF_8));
  }

  private void broadcast(byte[] bytes) {
    for (Branch branch : branches) {
      Runnable step =
          () -> {
            // A copy, since a member that is over its limit leaves during the send.
            for (ConnectionFront member : branch.members.toArray(new ConnectionFront[0])) {
              member.send(Chunk.shared(bytes));
            }
          };
      branch.loop.core().tryInLoop(step);
    }
  }
}
