package io.hv.timer;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the queue to a sorted set through random use. A failure's name gives its seed. */
class ModelTest extends OnManualTime implements TimerQueue.Owner {
  private static final int STEPS = 4000;

  /** Keeps every sum in the model below the end of the clock: 146 years of delay, 73 of running. */
  private static final int DELAY_BITS = 62;

  private static final long LAST_MOMENT = 1L << 61;

  private final TimerQueue queue = new TimerQueue(time, this);
  private final ArrayDeque<Runnable> handedOver = new ArrayDeque<>();
  private boolean onOwner = true;

  private final TreeSet<Item> model =
      new TreeSet<>(
          Comparator.<Item>comparingLong(item -> item.deadline).thenComparingLong(i -> i.armed));
  private final List<Item> items = new ArrayList<>();
  private SplittableRandom random;
  private int usualBits;
  private long armings;
  private long turnTime;
  private long turnArmings;

  private static final class Item {
    Timer timer;
    long deadline;
    long armed;
    long period;
    Late late;
    long runsLeft = 1;
    long times = 1;
    boolean catchingUp;
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("hv.seeds", 100));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void queueBehavesAsASortedSet(long seed) {
    random = new SplittableRandom(seed);
    usualBits = random.nextInt(4, 48);
    for (int crowd = seed % 2 == 0 ? 0 : random.nextInt(3000); crowd > 0; crowd--) {
      add();
    }
    for (int step = 0; step < STEPS; step++) {
      switch (random.nextInt(12)) {
        case 0 -> pass(Math.min(queue.nanosUntilNext(), 1L << 50));
        case 1 -> pass(random.nextInt(200) == 0 ? delay() : delay() >> 8 & (1L << usualBits) - 1);
        case 2, 3 -> turn();
        case 4 -> changeFromAnotherThread();
        default -> change();
      }
      assertThat(queue.size()).isEqualTo(model.size());
      long wait = model.isEmpty() ? Long.MAX_VALUE : model.first().deadline - time.nanoTime();
      assertThat(queue.nanosUntilNext()).isBetween(0L, Math.max(0, wait));
      if (step % 200 == 0) {
        assertThat(queue.pending()).isEqualTo(model.stream().map(item -> item.timer).toList());
      }
    }
    assertThat(queue.runs()).isPositive();
  }

  @Override
  public boolean isCurrent() {
    return onOwner;
  }

  @Override
  public void execute(Runnable task) {
    handedOver.add(task);
  }

  private long delay() {
    return switch (random.nextInt(8)) {
      case 0 -> 0;
      case 1 -> random.nextLong(1L << random.nextInt(DELAY_BITS + 1));
      // The edges of slots, and deadlines that another timer has.
      case 2 -> Math.max(0, (-time.nanoTime() & (1L << usualBits) - 1) + random.nextInt(-1, 2));
      case 3 -> items.isEmpty() ? 0 : Math.max(0, anyItem().deadline - time.nanoTime());
      default -> random.nextLong(1L << usualBits);
    };
  }

  private Item anyItem() {
    return items.get(random.nextInt(items.size()));
  }

  private void pass(long nanos) {
    if (nanos < LAST_MOMENT - time.nanoTime()) {
      time.advance(ofNanos(nanos));
    }
  }

  private void change() {
    int choice = random.nextInt(4);
    if (items.isEmpty() || choice == 0) {
      add();
    } else if (choice == 1) {
      Item item = anyItem();
      assertThat(item.timer.cancel()).isEqualTo(model.remove(item));
    } else {
      Item item = anyItem();
      long delay = delay();
      item.timer.reset(ofNanos(delay));
      item.runsLeft = item.runsLeft == 0 ? item.times : item.runsLeft;
      arm(item, time.nanoTime() + delay);
    }
  }

  private void changeFromAnotherThread() {
    onOwner = false;
    for (int i = random.nextInt(4); i >= 0; i--) {
      change();
    }
    onOwner = true;
    while (!handedOver.isEmpty()) {
      handedOver.remove().run();
    }
  }

  private void add() {
    Item item = new Item();
    long delay = delay();
    if (random.nextInt(4) > 0) {
      item.timer = queue.runAfter(ofNanos(delay), () -> ran(item));
    } else {
      item.period = 1 + (delay() >> 2);
      item.late = List.of(Late.values()).get(random.nextInt(3));
      item.times = random.nextInt(1, 6);
      item.runsLeft = item.times;
      Schedule every = Schedule.every(ofNanos(item.period)).startingAfter(ofNanos(delay));
      item.timer = queue.schedule(every.times(item.times).whenLate(item.late), self -> ran(item));
    }
    items.add(item);
    arm(item, time.nanoTime() + delay);
  }

  private void arm(Item item, long deadline) {
    model.remove(item);
    item.deadline = deadline;
    item.armed = ++armings;
    item.catchingUp = false;
    model.add(item);
    assertThat(item.timer.deadlineNanos()).isEqualTo(deadline);
  }

  private void turn() {
    turnTime = time.nanoTime();
    turnArmings = armings;
    if (random.nextInt(4) == 0) {
      queue.runDue(ZERO);
    } else {
      queue.runDue();
      assertThat(expected()).isNull();
    }
  }

  private Item expected() {
    for (Item item : model) {
      if (item.deadline > turnTime) {
        break;
      }
      if (item.armed <= turnArmings || item.catchingUp) {
        return item;
      }
    }
    return null;
  }

  private void ran(Item item) {
    assertThat(item).isSameAs(expected());
    model.remove(item);
    if (--item.runsLeft > 0) {
      long late = time.nanoTime() - item.deadline;
      long lost =
          switch (item.late) {
            case SKIP -> late - late % item.period;
            case BURST -> 0;
            case DELAY -> late < Math.min(item.period, 5_000_000) ? 0 : late;
          };
      arm(item, item.deadline + lost + item.period);
      item.catchingUp = item.late == Late.BURST;
    }
    assertThat(item.timer.isActive()).isEqualTo(item.runsLeft > 0);
    switch (random.nextInt(8)) {
      case 0, 1 -> change();
      case 2 -> changeFromAnotherThread();
      case 3 -> pass(random.nextLong(1L << usualBits) >> 10);
      default -> {}
    }
  }
}
