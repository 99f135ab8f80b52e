package io.hv.sim;

/** What would have a thread of its own in a real program: a loop, or offloaded work. */
interface Actor {
  /** Runs until it has to wait. */
  void takeTurn();

  /** Says what it is, for a failure's message. */
  String describe();
}
