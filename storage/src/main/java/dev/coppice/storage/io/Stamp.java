package dev.coppice.storage.io;

import java.util.concurrent.TimeUnit;

/**
 * What tells one version of a file or folder from the next.
 *
 * @param modified the time of the last write, in nanoseconds
 * @param revision moves with every change, even if the writer then sets the time back: the inode's
 *     change time, or a digest of an object's tag
 * @param identity differs for another file moved into the same place
 * @param settled whether a further change is sure to give another stamp
 */
record Stamp(long size, long modified, long revision, long identity, boolean settled) {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /** File system clocks that keep fractions of a second tick every 16 ms at the slowest. */
  private static final long FINE_TICK_MILLIS = 50;

  /** Those that keep none may tick only every other second. */
  private static final long COARSE_TICK_MILLIS = 2_050;

  /** Whether the file system's clock had moved on from a change when somebody began to look. */
  static boolean isSettled(long changedNanos, long lookedAtMillis) {
    long tick = changedNanos % SECOND == 0 ? COARSE_TICK_MILLIS : FINE_TICK_MILLIS;
    return TimeUnit.NANOSECONDS.toMillis(changedNanos) + tick < lookedAtMillis;
  }

  /** Whether no change shows. Only between settled stamps does that prove there was none. */
  boolean looksLike(Stamp other) {
    return size == other.size
        && modified == other.modified
        && revision == other.revision
        && identity == other.identity;
  }

  boolean provesSameAs(Stamp other) {
    return settled && other.settled && looksLike(other);
  }

  int digest() {
    return Long.hashCode((modified * 31 + identity) * 31 + size);
  }
}
