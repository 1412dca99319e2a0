package dev.coppice.planner.range;

import dev.coppice.planner.expression.Column;
import dev.coppice.planner.expression.Expression;
import dev.coppice.planner.expression.GetField;
import dev.coppice.planner.plan.Scan;
import dev.coppice.planner.plan.ScanColumn;
import dev.coppice.planner.tree.Lists;
import dev.coppice.storage.partition.Partition;
import dev.coppice.storage.predicate.Bounds;
import dev.coppice.storage.predicate.ColumnEvidence;
import dev.coppice.storage.predicate.ColumnPath;
import dev.coppice.storage.predicate.ColumnPredicate;
import dev.coppice.storage.predicate.ValueSet;
import dev.coppice.storage.predicate.Verdict;
import dev.coppice.storage.type.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression of a scan's columns, analyzed with a folder's keys and a file's statistics. */
public final class ScanRanges {
  private final RangeAnalysis analysis;

  /** For each of the analysis's inputs, where it is in the files, or null. */
  private final @Nullable ColumnPath[] paths;

  /** For each input, its place among the table's partition keys, or -1. */
  private final int[] keys;

  public ScanRanges(Scan scan, RangeAnalysis analysis) {
    this.analysis = analysis;
    List<Expression> inputs = analysis.inputs();
    paths = new ColumnPath[inputs.size()];
    keys = new int[inputs.size()];
    for (int i = 0; i < keys.length; i++) {
      Field key = fieldOf(inputs.get(i), ScanColumn.Source.PARTITION_KEY, scan);
      keys[i] = key == null ? -1 : scan.table().keys().indexOf(key);
      paths[i] = inputs.get(i).type().isNested() ? null : pathOf(inputs.get(i), scan);
    }
  }

  /** Returns the condition as it stands for the files of one partition. */
  public ColumnPredicate conditionIn(Partition partition) {
    return new ColumnPredicate() {
      @Override
      public Verdict test(ColumnEvidence evidence) {
        return analysis.verdictBy(clues(partition, evidence));
      }

      @Override
      public Verdict testCloser(ColumnEvidence evidence) {
        return analysis.looksForValues() ? test(evidence) : Verdict.MAYBE;
      }
    };
  }

  public Bounds bounds(Partition partition, ColumnEvidence evidence) {
    return analysis.boundsBy(clues(partition, evidence));
  }

  /** Lists the columns, and the fields of structs, whose statistics it asks. */
  public List<ColumnPath> dataColumns() {
    return Arrays.stream(paths).filter(Objects::nonNull).toList();
  }

  private RangeNode.Clues clues(Partition partition, ColumnEvidence evidence) {
    return new RangeNode.Clues() {
      /** A bound is decoded each time that it is asked for. */
      private final @Nullable Bounds[] asked = new Bounds[keys.length];

      @Override
      public Bounds bounds(int input) {
        Bounds bounds = asked[input];
        if (bounds == null) {
          ColumnPath path = paths[input];
          bounds =
              path != null
                  ? evidence.bounds(path)
                  : keys[input] < 0 ? Bounds.UNKNOWN : Bounds.of(partition.key(keys[input]));
          asked[input] = bounds;
        }
        return bounds;
      }

      @Override
      public boolean mayHold(int input, ValueSet wanted) {
        ColumnPath path = paths[input];
        return path == null || evidence.mayHold(path, wanted);
      }
    };
  }

  /** Replaces each data column, or field of one, that an expression reads, unless given null. */
  public static Expression replacePaths(
      Expression expression, Scan scan, Function<ColumnPath, @Nullable Column> replacement) {
    return expression.transformDown(
        part -> {
          ColumnPath path = pathOf(part, scan);
          Column column = path == null ? null : replacement.apply(path);
          return column == null ? part : column;
        });
  }

  private static @Nullable ColumnPath pathOf(Expression value, Scan scan) {
    if (value instanceof GetField get) {
      ColumnPath struct = pathOf(get.struct(), scan);
      return struct == null
          ? null
          : new ColumnPath(Lists.append(struct.names(), get.field().name()), get.type());
    }
    Field field = fieldOf(value, ScanColumn.Source.DATA, scan);
    return field == null ? null : ColumnPath.of(field);
  }

  private static @Nullable Field fieldOf(Expression value, ScanColumn.Source source, Scan scan) {
    for (ScanColumn column : scan.columns()) {
      if (column.source() == source && column.column().equals(value)) {
        return column.field();
      }
    }
    return null;
  }
}
