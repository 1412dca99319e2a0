package dev.coppice.exec.hash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coppice.exec.codegen.Codegen;
import dev.coppice.exec.memory.QueryMemory;
import dev.coppice.exec.pipeline.Context;
import dev.coppice.exec.pipeline.ExecutionSettings;
import dev.coppice.exec.pipeline.Meter;
import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.ConstantVector;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Checks every form of the table, and the moves between them, against a plain map. */
final class KeyTableTest {
  private static final List<DataType> TYPES =
      List.of(SimpleType.BIGINT, SimpleType.STRING, SimpleType.BIGINT, SimpleType.DOUBLE);
  private static final Context CONTEXT =
      new Context(
          new ExecutionSettings(4, 0, Path.of(""), Codegen.NEVER, 3),
          Cancellation.NEVER,
          new QueryMemory(0, Path.of("")),
          new Meter());
  private static final long[] STARTS = {0, -5, Long.MIN_VALUE, Long.MAX_VALUE - 3, 1L << 40};
  private static final long[] SPREADS = {1, 4, 300, 70_000, 1L << 31, 1L << 33, Long.MAX_VALUE};

  @Test
  void numbersKeysInOrderOfArrival() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<DataType> types = TYPES.subList(random.nextInt(2), 2 + random.nextInt(3) - seed % 2);
      KeyTable table = new KeyTable(types, CONTEXT);
      KeyCursor adder = table.newCursor();
      Map<List<Object>, Integer> expected = new HashMap<>();
      long start = STARTS[random.nextInt(STARTS.length)];
      for (int round = 0; round < 12; round++) {
        Batch batch = randomBatch(random, types, start, SPREADS[random.nextInt(1 + seed % 7)], 60);
        int[] found = table.newCursor().find(batch);
        for (int row = 0; row < batch.size(); row++) {
          assertThat(found[row]).isEqualTo(expected.getOrDefault(row(batch, row), KeyTable.ABSENT));
        }
        int[] added = Arrays.copyOf(adder.add(batch), batch.size());
        adder.add(batch);
        assertThat(adder.add(batch)).startsWith(added);
        Batch decoded = table.decode(added, batch.size());
        for (int row = 0; row < batch.size(); row++) {
          expected.putIfAbsent(row(batch, row), expected.size());
          assertThat(added[row]).isEqualTo(expected.get(row(batch, row)));
          assertThat(row(decoded, row)).isEqualTo(row(batch, row));
        }
      }
    }
  }

  @Test
  void tellsWhenManyTextsRecurInItsKeys() {
    assertThat(pairedWithTexts(1000).repeatsManyTexts()).isTrue();
    assertThat(pairedWithTexts(50).repeatsManyTexts()).isFalse();
    assertThat(pairedWithTexts(3000).repeatsManyTexts()).isFalse();
  }

  private static KeyTable pairedWithTexts(int texts) {
    List<DataType> types = TYPES.subList(0, 2);
    List<List<Object>> rows =
        IntStream.range(0, 3000)
            .mapToObj(row -> List.<Object>of((long) row, Bytes.of("t" + row % texts)))
            .toList();
    KeyTable table = new KeyTable(types, CONTEXT);
    table.newCursor().add(Batch.ofRows(types, rows));
    return table;
  }

  @Test
  void loadsOnSeveralWorkersAndNumbersKeysByTheirFirstRows() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<DataType> types = TYPES.subList(random.nextInt(2), 2 + random.nextInt(3) - seed % 2);
      long start = STARTS[random.nextInt(STARTS.length)];
      long spread = SPREADS[seed % SPREADS.length];
      Batch rows = randomBatch(random, types, start, spread, 3000);
      int[] ids = IntStream.range(0, rows.size()).map(row -> row % 9 == 0 ? -1 : row).toArray();
      KeyTable table = new KeyTable(types, CONTEXT);
      table.load(rows, ids);
      Map<List<Object>, Integer> expected = new HashMap<>();
      for (int row = 0; row < rows.size(); row++) {
        if (row % 9 != 0) {
          expected.putIfAbsent(row(rows, row), row);
          assertThat(ids[row]).isEqualTo(expected.get(row(rows, row)));
        }
      }
      for (Batch probe : List.of(rows, randomBatch(random, types, start, spread, 60))) {
        int[] found = table.newCursor().find(probe);
        for (int row = 0; row < probe.size(); row++) {
          assertThat(found[row]).isEqualTo(expected.getOrDefault(row(probe, row), KeyTable.ABSENT));
        }
      }
    }
  }

  private static Batch randomBatch(
      Random random, List<DataType> types, long start, long spread, int most) {
    int size = 1 + random.nextInt(most);
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      DataType type = types.get(column);
      VectorBuilder builder = VectorBuilder.of(type);
      for (int row = 0; row < size; row++) {
        long value = start + random.nextLong(spread);
        Object boxed = type.isFloating() ? Double.valueOf((double) value) : (Object) value;
        boxed = type == SimpleType.STRING ? Bytes.of("text" + value) : boxed;
        builder.appendBoxed(random.nextInt(10) == 0 ? null : boxed);
      }
      int[] ids = random.ints(size, 0, size).toArray();
      columns[column] =
          switch (random.nextInt(4)) {
            case 0 -> new ConstantVector(size, builder.build());
            case 1 -> new DictionaryVector(size, builder.build(), ids, true);
            default -> builder.build();
          };
    }
    return new Batch(size, columns);
  }

  private static List<Object> row(Batch batch, int row) {
    return IntStream.range(0, batch.width()).mapToObj(i -> batch.column(i).getBoxed(row)).toList();
  }
}
