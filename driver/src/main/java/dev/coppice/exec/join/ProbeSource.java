package dev.coppice.exec.join;

import dev.coppice.exec.pipeline.BatchStream;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.Source;
import dev.coppice.exec.pipeline.StepReader;
import dev.coppice.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * Streams the probe side past a table in memory. If the join owes build rows at the end, the last
 * reader to finish gives them as one more morsel.
 */
final class ProbeSource implements Source {
  private static final long LAST_MORSEL = (1 << 28) - 1;

  private final JoinTable table;
  private final Source probe;
  private final Context context;
  private int unfinishedReaders;
  private boolean remainderTaken;

  ProbeSource(JoinTable table, Source probe, Context context) {
    this.table = table;
    this.probe = probe;
    this.context = context;
  }

  @Override
  public void start() {
    probe.start();
  }

  private boolean isFruitless() {
    return table.size == 0 && !table.shape.keepsUnmatchedProbe();
  }

  @Override
  public long estimatedMorsels() {
    return isFruitless() ? 0 : probe.estimatedMorsels();
  }

  @Override
  public Reader newReader() {
    Prober prober = new Prober(table, context);
    Reader pairs = new StepReader(probe.newReader(), prober);
    if (!table.shape.tracksBuild && !isFruitless()) {
      return pairs;
    }
    synchronized (this) {
      unfinishedReaders++;
    }
    return new Reader() {
      private @Nullable BatchStream remainder;

      @Override
      public long nextMorsel() {
        if (remainder != null || isFruitless()) {
          return -1;
        }
        long morsel = pairs.nextMorsel();
        if (morsel >= 0 || !finishesLast()) {
          return morsel;
        }
        remainder = table.remainder(context);
        return LAST_MORSEL;
      }

      @Override
      public @Nullable Batch nextBatch() {
        return remainder == null ? pairs.nextBatch() : remainder.next();
      }

      @Override
      public void close() {
        pairs.close();
      }
    };
  }

  private synchronized boolean finishesLast() {
    boolean last = --unfinishedReaders == 0 && !remainderTaken;
    remainderTaken |= last;
    return last;
  }
}
