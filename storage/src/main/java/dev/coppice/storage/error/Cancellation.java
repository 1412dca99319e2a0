package dev.coppice.storage.error;

/** Lets long work notice that nobody is waiting for it any more. */
@FunctionalInterface
public interface Cancellation {
  Cancellation NEVER = () -> {};

  /** Throws {@link SqlState#CANCELLED} once the query is cancelled or out of time. */
  void check();
}
