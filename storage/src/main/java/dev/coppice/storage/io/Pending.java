package dev.coppice.storage.io;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.SqlState;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A remote request that has been started. */
public final class Pending<T extends @Nullable Object> {
  private static final int POLL_MILLIS = 20;

  private final FutureTask<T> task;

  Pending(FutureTask<T> task) {
    this.task = task;
  }

  /** Waits for the answer, or throws what the request threw. A wait that fails ends the request. */
  public T await(Cancellation cancellation) {
    if (Thread.currentThread() instanceof Requests.RequestThread) {
      task.run(); // All the threads may be waiting like this one, with nobody left to start it.
    }
    try {
      while (true) {
        try {
          return task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillRunning) {
          cancellation.check();
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error("Interrupted while waiting for storage").causedBy(e);
    } catch (CancellationException e) {
      throw SqlState.CANCELLED.error("The query or its connection was closed").causedBy(e);
    } finally {
      cancel();
    }
  }

  /** Whether {@link #await} would give an answer at once. */
  public boolean hasSucceeded() {
    try {
      if (task.isDone()) {
        await(Cancellation.NEVER);
        return true;
      }
      return false;
    } catch (RuntimeException leftForWhoeverNeedsTheAnswer) {
      return false;
    }
  }

  public void cancel() {
    task.cancel(true);
  }
}
