package dev.coppice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.vector.Batch;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A source that knows its morsels once it has started, and can open any of them. */
public abstract class NumberedSource implements Source {
  /** How many batches of rows at hand are worth waking a worker for. */
  protected static final int BATCHES_PER_MORSEL = 16;

  private final AtomicLong next = new AtomicLong();
  private long count;

  /** Does the work that comes before the first row, and returns the number of morsels. */
  protected abstract long prepare();

  /** Opens a morsel. This should be quick: the work belongs in the stream. */
  protected abstract BatchStream open(long morsel);

  protected static long divideUp(long amount, long each) {
    return amount / each + (amount % each == 0 ? 0 : 1);
  }

  @Override
  public final void start() {
    count = prepare();
  }

  @Override
  public final long estimatedMorsels() {
    return count;
  }

  @Override
  public final Reader newReader() {
    return new Reader() {
      private @Nullable BatchStream stream;

      @Override
      public long nextMorsel() {
        long morsel = next.getAndIncrement();
        stream = morsel < count ? open(morsel) : null;
        return stream == null ? -1 : morsel;
      }

      @Override
      public @Nullable Batch nextBatch() {
        return requireNonNull(stream).next();
      }

      @Override
      public void close() {
        stream = null;
      }
    };
  }
}
