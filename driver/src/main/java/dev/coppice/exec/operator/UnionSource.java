package dev.coppice.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.coppice.exec.pipeline.Source;
import dev.coppice.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the morsels of each input in turn. */
public record UnionSource(List<Source> inputs) implements Source {
  /** A morsel's place is its input's number, followed by so many bits of its place there. */
  private static final int PLACE_BITS = 28;

  @Override
  public void start() {
    for (Source input : inputs) {
      input.start();
    }
  }

  @Override
  public long estimatedMorsels() {
    long morsels = 0;
    for (Source input : inputs) {
      morsels += Math.min(input.estimatedMorsels(), 1 << PLACE_BITS);
    }
    return morsels;
  }

  @Override
  public Reader newReader() {
    return new Reader() {
      private int index;
      private @Nullable Reader current;

      @Override
      public long nextMorsel() {
        for (; index < inputs.size(); index++) {
          current = current == null ? inputs.get(index).newReader() : current;
          long morsel = current.nextMorsel();
          if (morsel >= 0) {
            return (long) index << PLACE_BITS | (morsel & ((1 << PLACE_BITS) - 1));
          }
          close();
        }
        return -1;
      }

      @Override
      public @Nullable Batch nextBatch() {
        return requireNonNull(current).nextBatch();
      }

      @Override
      public void close() {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }

  @Override
  public void close() {
    for (Source input : inputs) {
      input.close();
    }
  }
}
