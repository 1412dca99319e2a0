package dev.coppice.exec.join;

import static java.util.Objects.requireNonNull;

import dev.coppice.exec.memory.RowPicker;
import dev.coppice.planner.expression.Column;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers just some columns of pairs of rows. A result is valid until the next call. */
final class PairColumns {
  private final List<Column> columns;
  private final JoinTable table;
  private final int[] probePositions;
  private final int[] buildPositions;
  private final Gatherer[] gatherers;
  private @Nullable Vector mark;

  PairColumns(List<Column> columns, JoinTable table) {
    this.columns = columns;
    this.table = table;
    probePositions = RowPicker.positions(columns, table.shape.probe);
    buildPositions = RowPicker.positions(columns, table.shape.build);
    gatherers = new Gatherer[columns.size()];
    for (int i = 0; i < gatherers.length; i++) {
      gatherers[i] = new Gatherer();
    }
  }

  /** Sets the values of the column that belongs to neither side. */
  PairColumns withMark(Vector mark) {
    this.mark = mark;
    return this;
  }

  /** Gathers pairs. Null for {@code probeRows} means the whole probe batch, as it is. */
  Batch ofPairs(Batch probe, int @Nullable [] probeRows, int[] buildRows, int count) {
    Vector[] vectors = new Vector[gatherers.length];
    for (int i = 0; i < vectors.length; i++) {
      if (probePositions[i] < 0) {
        vectors[i] = buildColumn(i, buildRows, count);
      } else {
        Vector column = probe.column(probePositions[i]);
        vectors[i] = probeRows == null ? column : gatherers[i].gather(column, probeRows, count);
      }
    }
    return new Batch(count, vectors);
  }

  /** Pairs every probe row with the first of the build rows. */
  Batch ofOneBuildRow(Batch probe, int[] buildRows) {
    Vector[] vectors = new Vector[gatherers.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] =
          probePositions[i] < 0
              ? new ConstantVector(probe.size(), gatherers[i].flatten(buildColumn(i, buildRows, 1)))
              : probe.column(probePositions[i]);
    }
    return new Batch(probe.size(), vectors);
  }

  /** Gathers build rows, with NULL for the probe side. */
  Batch ofBuildRows(int[] buildRows, int count) {
    Vector[] vectors = new Vector[gatherers.length];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] =
          probePositions[i] < 0
              ? buildColumn(i, buildRows, count)
              : ConstantVector.of(columns.get(i).type(), null, count);
    }
    return new Batch(count, vectors);
  }

  private Vector buildColumn(int i, int[] rows, int count) {
    if (buildPositions[i] < 0) {
      return requireNonNull(mark);
    }
    Vector column = table.rows.column(buildPositions[i]);
    if (column.flat().size() == 1) {
      return new ConstantVector(count, column.flat());
    }
    // As a dictionary, text costs nothing to gather, and later work is done once for a build row.
    return column instanceof BytesVector text
        ? new DictionaryVector(count, text, rows, text.mayHaveNulls())
        : gatherers[i].gather(column, rows, count);
  }
}
