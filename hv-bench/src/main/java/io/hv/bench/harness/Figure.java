package io.hv.bench.harness;

import java.util.List;

/** A quantity that a row yields, and what hv aims for. Less is always better. */
public record Figure(String unit, List<Target> targets) {

  /** A figure with no targets is printed and not judged. */
  public Figure(String unit, Target... targets) {
    this(unit, List.of(targets));
  }
}
