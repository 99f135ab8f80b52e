package io.hv.endurance;

import java.time.Duration;
import java.util.List;

/**
 * How hard a run is.
 *
 * @param crowd how many connections misbehave at once
 * @param heavyCrowd the same where each costs megabytes or a TLS handshake
 * @param uploads how many send a body just under the limit
 * @param hold how long a crowd goes on once all of it has connected
 * @param patience how long a well-behaved client may have to wait
 */
record Scale(
    int heapMib,
    int crowd,
    int heavyCrowd,
    int uploads,
    Duration hold,
    Duration patience,
    List<String> jvmOptions) {

  static final Scale FULL =
      new Scale(128, 9000, 9000, 200, Duration.ofSeconds(5), Duration.ofSeconds(1), List.of());

  static final Scale QUICK =
      new Scale(48, 450, 30, 8, Duration.ZERO, Check.STUCK, List.of("-XX:TieredStopAtLevel=1"));

  /** Returns the server's limit on descriptors, which a crowd alone does not reach. */
  int descriptors() {
    return crowd + 200;
  }
}
