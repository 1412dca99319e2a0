package dev.coppice.cluster.spark;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.io.IOException;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sparkproject.com.google.protobuf.ByteString;
import org.sparkproject.org.apache.arrow.memory.BufferAllocator;
import org.sparkproject.org.apache.arrow.memory.RootAllocator;
import org.sparkproject.org.apache.arrow.vector.BaseFixedWidthVector;
import org.sparkproject.org.apache.arrow.vector.BitVector;
import org.sparkproject.org.apache.arrow.vector.DecimalVector;
import org.sparkproject.org.apache.arrow.vector.FloatingPointVector;
import org.sparkproject.org.apache.arrow.vector.ValueVector;
import org.sparkproject.org.apache.arrow.vector.VariableWidthFieldVector;
import org.sparkproject.org.apache.arrow.vector.VectorSchemaRoot;
import org.sparkproject.org.apache.arrow.vector.complex.ListVector;
import org.sparkproject.org.apache.arrow.vector.complex.StructVector;
import org.sparkproject.org.apache.arrow.vector.ipc.ArrowStreamReader;

/** Copies the Arrow data in Spark's answers into batches. */
final class ArrowRows {
  private ArrowRows() {}

  static void checkJvm() {
    if (!Buffer.class.getModule().isOpen("java.nio", RootAllocator.class.getModule())) {
      throw SqlState.UNSUPPORTED.error(
          "Spark's client needs the JVM flag --add-opens=java.base/java.nio=ALL-UNNAMED");
    }
  }

  static List<Batch> decode(ByteString stream, List<DataType> types, int batchSize) {
    List<Batch> batches = new ArrayList<>();
    try (BufferAllocator memory = new RootAllocator();
        ArrowStreamReader reader = new ArrowStreamReader(stream.newInput(), memory)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot rows = reader.getVectorSchemaRoot();
        for (int start = 0; start < rows.getRowCount(); start += batchSize) {
          batches.add(copy(rows, types, start, Math.min(rows.getRowCount(), start + batchSize)));
        }
      }
    } catch (IOException e) {
      throw SqlState.ENGINE_FAILED
          .error("Spark's rows can't be decoded: %s", e.getMessage())
          .causedBy(e);
    }
    return batches;
  }

  private static Batch copy(VectorSchemaRoot rows, List<DataType> types, int start, int end) {
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      VectorBuilder builder = VectorBuilder.of(types.get(column));
      ValueVector values = rows.getVector(column);
      for (int row = start; row < end; row++) {
        builder.appendBoxed(boxed(values, row));
      }
      columns[column] = builder.build();
    }
    return new Batch(end - start, columns);
  }

  private static @Nullable Object boxed(ValueVector values, int row) {
    if (values.isNull(row)) {
      return null;
    }
    if (values instanceof BitVector bits) {
      return (long) bits.get(row);
    }
    if (values instanceof FloatingPointVector numbers) {
      return numbers.getValueAsDouble(row);
    }
    if (values instanceof DecimalVector decimals) {
      return Boxed.unscaled(decimals.getObject(row).unscaledValue());
    }
    if (values instanceof BaseFixedWidthVector integers) {
      return integer(integers, row);
    }
    return values instanceof VariableWidthFieldVector bytes
        ? new Bytes(bytes.get(row))
        : parts(values, row);
  }

  /** Spark counts dates, timestamps and intervals in the same units as we do. */
  private static long integer(BaseFixedWidthVector values, int row) {
    long offset = (long) row * values.getTypeWidth();
    return switch (values.getTypeWidth()) {
      case Byte.BYTES -> values.getDataBuffer().getByte(offset);
      case Short.BYTES -> values.getDataBuffer().getShort(offset);
      case Integer.BYTES -> values.getDataBuffer().getInt(offset);
      default -> values.getDataBuffer().getLong(offset);
    };
  }

  private static List<@Nullable Object> parts(ValueVector values, int row) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (values instanceof ListVector list) {
      for (int i = list.getElementStartIndex(row); i < list.getElementEndIndex(row); i++) {
        parts.add(boxed(list.getDataVector(), i));
      }
    } else {
      ((StructVector) values)
          .getChildrenFromFields()
          .forEach(field -> parts.add(boxed(field, row)));
    }
    return parts;
  }
}
