package io.hv.sim;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** The way between two hosts, in both directions. A packet is what happens when it arrives. */
final class Link {
  /** The open ends of the TCP connections that cross it. */
  final Set<SimSocket> sockets = new LinkedHashSet<>();

  private final Timeline timeline;
  private final LongSupplier latency;
  private final List<Runnable> held = new ArrayList<>();
  private boolean cut;

  Link(Timeline timeline, LongSupplier latency) {
    this.timeline = timeline;
    this.latency = latency;
  }

  /** Carries a packet that is sent again until it gets through. It may overtake others. */
  void carry(Runnable packet) {
    timeline.after(
        latency.getAsLong(),
        () -> {
          if (cut) {
            held.add(packet);
          } else {
            packet.run();
          }
        });
  }

  /** Carries a packet that is lost if the link is cut when it leaves or when it would arrive. */
  void carryOnce(Runnable packet) {
    if (!cut) {
      timeline.after(
          latency.getAsLong(),
          () -> {
            if (!cut) {
              packet.run();
            }
          });
    }
  }

  void cut() {
    cut = true;
  }

  void heal() {
    cut = false;
    held.forEach(this::carry);
    held.clear();
  }

  void resetConnections() {
    sockets.forEach(SimSocket::resetBothEnds);
  }
}
