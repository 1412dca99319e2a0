package dev.coppice.exec.window;

import dev.coppice.planner.window.WindowFunction;
import dev.coppice.storage.vector.DoubleBuilder;
import dev.coppice.storage.vector.LongBuilder;
import dev.coppice.storage.vector.Vector;

/** States each row's place in its partition. */
final class RankingColumn implements WindowColumn {
  private final WindowFunction.Ranking ranking;
  private long denseRank;

  RankingColumn(WindowFunction.Ranking ranking) {
    this.ranking = ranking;
  }

  @Override
  public Vector compute(Page page) {
    LongBuilder places = new LongBuilder();
    DoubleBuilder shares = new DoubleBuilder();
    for (int i = 0; i < page.size(); i++) {
      long start = page.partitionStart[i];
      long size = page.partitionEnd[i] - start;
      long before = page.first - start + i;
      long beforePeers = page.peerStart[i] - start;
      denseRank = before == 0 ? 1 : denseRank + (before == beforePeers ? 1 : 0);
      switch (ranking.kind()) {
        case ROW_NUMBER -> places.appendLong(before + 1);
        case RANK -> places.appendLong(beforePeers + 1);
        case DENSE_RANK -> places.appendLong(denseRank);
        case NTILE -> places.appendLong(bucket(before, size) + 1);
        case PERCENT_RANK ->
            shares.appendDouble((double) beforePeers / (double) Math.max(1, size - 1));
        case CUME_DIST -> shares.appendDouble((page.peerEnd[i] - start) / (double) size);
      }
    }
    return ranking.returnType().isFloating() ? shares.build() : places.build();
  }

  /** The first buckets take one row more than the others. */
  private long bucket(long row, long size) {
    long small = size / ranking.buckets();
    long largeBuckets = size % ranking.buckets();
    return row < largeBuckets * (small + 1) ? row / (small + 1) : (row - largeBuckets) / small;
  }
}
