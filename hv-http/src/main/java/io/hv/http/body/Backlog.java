package io.hv.http.body;

/** A subscription whose source cannot be slowed, and so holds what has not been asked for yet. */
public interface Backlog {
  /** Returns how much that is. Safe on any thread. */
  long heldBytes();

  /** Sets what hears, on the loop, that it has grown. */
  void onGrowth(Runnable listener);
}
