package dev.coppice.exec.pipeline;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The daemon threads that all queries share. They end when no hold is left, or after a long rest.
 */
public final class WorkerPool {
  private static final int MAX_THREADS = 256;
  private static final int IDLE_SECONDS = 60;
  private static final AtomicInteger NAMES = new AtomicInteger();

  private static @Nullable ThreadPoolExecutor shared;
  private static int holds;

  private final ThreadPoolExecutor executor;
  private final AtomicBoolean released = new AtomicBoolean();

  private WorkerPool(ThreadPoolExecutor executor) {
    this.executor = executor;
  }

  /** Takes a hold on a pool of at least so many threads, which start only as work arrives. */
  public static synchronized WorkerPool hold(int threads) {
    if (shared == null) {
      int cores = Runtime.getRuntime().availableProcessors();
      shared =
          new ThreadPoolExecutor(
              cores,
              Math.max(cores, MAX_THREADS),
              IDLE_SECONDS,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              WorkerPool::newThread,
              new ThreadPoolExecutor.DiscardPolicy());
      shared.allowCoreThreadTimeOut(true);
    }
    if (Math.min(threads, MAX_THREADS) > shared.getCorePoolSize()) {
      shared.setCorePoolSize(Math.min(threads, MAX_THREADS));
    }
    holds++;
    return new WorkerPool(shared);
  }

  /** Ends this hold. Calling it again does nothing. */
  public void release() {
    if (released.compareAndSet(false, true)) {
      synchronized (WorkerPool.class) {
        if (--holds == 0) {
          executor.shutdown();
          shared = null;
        }
      }
    }
  }

  void execute(Runnable task) {
    executor.execute(task);
  }

  boolean hasWaitingTasks() {
    return !executor.getQueue().isEmpty();
  }

  private static Thread newThread(Runnable work) {
    // Inherit neither thread-locals nor a class loader from whichever application came first.
    Thread thread = new Thread(null, work, "coppice-worker-" + NAMES.incrementAndGet(), 0, false);
    thread.setContextClassLoader(null);
    thread.setDaemon(true);
    return thread;
  }
}
