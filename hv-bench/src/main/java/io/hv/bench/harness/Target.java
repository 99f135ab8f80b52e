package io.hv.bench.harness;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The most that hv's figure may be: a constant, or a multiple of the best of some peers. */
public final class Target {
  private final String text;
  private final double scale;
  private final List<String> peers;

  private Target(String text, double scale, String... peers) {
    this.text = text;
    this.scale = scale;
    this.peers = List.of(peers);
  }

  /** At least {@code factor} times better than the best of the peers. */
  public static Target times(double factor, String... peers) {
    return new Target(Report.number(factor) + "x " + String.join(", ", peers), 1 / factor, peers);
  }

  /** Better than each of the peers. */
  public static Target aheadOf(String... peers) {
    return new Target("ahead of " + String.join(", ", peers), Math.nextDown(1.0), peers);
  }

  /** No more than {@code percent} above the best of the peers. */
  public static Target within(int percent, String... peers) {
    return new Target(
        "within " + percent + "% of " + String.join(", ", peers), 1 + percent / 100.0, peers);
  }

  /** No more than {@code limit}, in the figure's unit. */
  public static Target atMost(double limit) {
    return new Target(Report.number(limit) + " or less", limit);
  }

  String text() {
    return text;
  }

  /** The peer to beat, of those that ran. */
  Optional<String> rival(Map<String, Samples> field) {
    return field.entrySet().stream()
        .filter(entry -> peers.contains(entry.getKey()))
        .min(Comparator.comparingDouble(entry -> entry.getValue().median()))
        .map(Map.Entry::getKey);
  }

  /** Judges the medians, and says so if some pair of rounds would have decided otherwise. */
  String verdict(Map<String, Samples> field) {
    Samples hv = field.get(Contender.HV);
    Samples base =
        peers.isEmpty() ? new Samples(List.of(1.0)) : rival(field).map(field::get).orElse(null);
    if (hv == null || base == null) {
      return "not run";
    }
    boolean met = hv.median() <= base.median() * scale;
    boolean clear = met ? hv.worst() <= base.best() * scale : hv.best() > base.worst() * scale;
    return (met ? "met" : "**missed**")
        + (met && !field.keySet().containsAll(peers) ? " against those run" : "")
        + (clear ? "" : " (close)");
  }
}
