package io.hv.timer;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timing wheel, which adds and removes a timer in constant time, and hands it to the
 * {@link DueHeap} when its tick (66 microseconds) has come. Belongs to the queue's thread.
 *
 * <p>Each level is a ring of 64 slots that starts at the cursor, but a slot is only 32 times as
 * wide as those below it. A level therefore has room for both the present and the next slot of its
 * parent:
 *
 * <pre>
 * level 1   |    present    |     next      |               | ...
 * level 0        |||||||||||||||||||||||||||||||||
 *                ^ cursor
 * </pre>
 *
 * <p>So a slot can be <em>opened</em>, its timers moved down, a little at a time during the whole
 * of the slot before it. An ordinary wheel has to move them all at the moment when the first is
 * due.
 *
 * <p>A timer may sit in a slot earlier than its deadline, never in a later one. The cursor passes
 * neither the present nor any slot that has timers.
 */
final class Wheel {
  private static final int TICK_BITS = 16;
  private static final int LEVEL_BITS = 5;
  private static final int SLOTS = Long.SIZE;

  /** Enough for the last to reach {@link Timeline#NEVER}. */
  private static final int LEVELS = 10;

  /** Opening this many takes microseconds, which is cheaper than waking up to do it in advance. */
  private static final int FEW_TIMERS = 256;

  private static final int BATCHES_AHEAD_PER_TURN = 4;

  private final DueHeap due;
  private final Consumer<Timer> moveDown = this::moveDown;
  private final @Nullable Slot[] slots = new Slot[LEVELS * SLOTS];

  /** For each level, a bit for each slot that has timers. */
  private final long[] occupied = new long[LEVELS];

  private long cursor;
  private int size;

  // What survey() found, unless stale.
  private boolean stale;
  private @Nullable Slot earliestSlot;
  private long nextOpening = Timeline.NEVER;

  Wheel(DueHeap due, long now) {
    this.due = due;
    cursor = now;
  }

  void add(Timer timer, long deadline) {
    long time = Math.max(deadline, cursor);
    int level = levelOf(time);
    long number = time >>> shift(level);
    Slot slot = slots[indexOf(level, number)];
    if (slot == null) {
      slot = new Slot(level);
      slots[indexOf(level, number)] = slot;
    }
    if (deadline <= slot.earliest) {
      slot.earliest = deadline;
      slot.number = number;
      occupied[level] |= 1L << number;
      stale = true;
    }
    slot.add(timer);
    size++;
  }

  /** Removes the timer if it is here. */
  void remove(Timer timer) {
    Slot.Chunk chunk = timer.chunk;
    if (chunk != null) {
      chunk.slot.remove(timer, chunk);
      size--;
      vacateIfEmpty(chunk.slot);
    }
  }

  /** Returns a time before which no timer here is due. */
  long earliest() {
    survey();
    return earliestSlot == null ? Timeline.NEVER : earliestSlot.earliest;
  }

  /** Returns when there is next something to do: a timer may be due, or a slot wants opening. */
  long nextWork() {
    long earliest = earliest();
    return size > FEW_TIMERS ? Math.min(earliest, nextOpening) : earliest;
  }

  /** Opens part of the slot that holds {@link #earliest}, a time that must have come. */
  void openEarliest() {
    advance(earliest());
    open(Objects.requireNonNull(earliestSlot));
  }

  /** Moves the cursor towards {@code now}. */
  void advance(long now) {
    cursor = Math.max(cursor, Math.min(now, earliest()));
  }

  /** Does a few microseconds of the opening that can be done in advance, the most urgent first. */
  void openAhead() {
    int batches = size > FEW_TIMERS ? BATCHES_AHEAD_PER_TURN : 0;
    for (int level = 1; level < LEVELS; level++) {
      while (batches > 0 && occupied[level] != 0 && opening(firstSlot(level)) <= cursor) {
        open(firstSlot(level));
        batches--;
      }
    }
  }

  void forEach(Consumer<Timer> action) {
    for (Slot slot : slots) {
      if (slot != null) {
        slot.forEach(action);
      }
    }
  }

  private void open(Slot slot) {
    slot.takeBatch(moveDown);
    vacateIfEmpty(slot);
  }

  /** Goes by the word, so this is also where a timer that was pushed back finds its new slot. */
  private void moveDown(Timer timer) {
    size--;
    long word = timer.word();
    if (word >> TICK_BITS > cursor >> TICK_BITS) {
      add(timer, word);
    } else if (word >= 0) {
      due.add(timer, word);
    }
  }

  private void vacateIfEmpty(Slot slot) {
    if (slot.isEmpty()) {
      slot.earliest = Timeline.NEVER;
      occupied[slot.level] &= ~(1L << slot.number);
      stale = true;
    }
  }

  private void survey() {
    if (!stale) {
      return;
    }
    stale = false;
    Slot best = null;
    nextOpening = Timeline.NEVER;
    for (int level = 0; level < LEVELS; level++) {
      if (occupied[level] != 0) {
        Slot slot = firstSlot(level);
        if (best == null || slot.earliest < best.earliest) {
          best = slot;
        }
        if (level > 0) {
          nextOpening = Math.min(nextOpening, opening(slot));
        }
      }
    }
    earliestSlot = best;
  }

  private Slot firstSlot(int level) {
    long present = cursor >>> shift(level);
    int ahead = Long.numberOfTrailingZeros(Long.rotateRight(occupied[level], (int) present));
    return Objects.requireNonNull(slots[indexOf(level, present + ahead)]);
  }

  /** Returns the lowest level whose ring reaches {@code time}. */
  private int levelOf(long time) {
    // The distance alone settles it but for the last slot, which depends on where the cursor is.
    long rings = (time - cursor) >>> (TICK_BITS + 1);
    int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros(rings | 1)) / LEVEL_BITS;
    return (time >>> shift(level)) - (cursor >>> shift(level)) < SLOTS ? level : level + 1;
  }

  /** Returns the time from which the level below has room for all of {@code slot}. */
  private static long opening(Slot slot) {
    return (slot.number - 1) << shift(slot.level);
  }

  private static int shift(int level) {
    return TICK_BITS + level * LEVEL_BITS;
  }

  private static int indexOf(int level, long number) {
    return level * SLOTS + (int) (number & (SLOTS - 1));
  }
}
