package dev.coppice.exec.memory;

import dev.coppice.storage.error.SqlState;
import dev.coppice.storage.vector.ArrayVector;
import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.BytesVector;
import dev.coppice.storage.vector.DoubleVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.LongVector;
import dev.coppice.storage.vector.StructVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.WideVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches of flat vectors into bytes and back. Numbers take only the bytes that they need.
 */
final class BatchCodec {
  private static final byte LONGS = 0;
  private static final byte WIDE = 1;
  private static final byte DOUBLES = 2;
  private static final byte TEXT = 3;
  private static final byte ARRAYS = 4;
  private static final byte STRUCT = 5;

  private BatchCodec() {}

  static ByteBuffer encode(Batch batch) {
    long bound = Copies.bytesOf(batch);
    if (bound > Integer.MAX_VALUE - 16) {
      throw SqlState.LIMIT_EXCEEDED.error("One batch of spilled rows can't exceed 2 GB");
    }
    ByteBuffer out = ByteBuffer.allocate((int) bound).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(batch.size()).putInt(batch.width());
    for (int column = 0; column < batch.width(); column++) {
      write(batch.column(column).flat(), out);
    }
    // Narrow numbers are read as whole longs, so the last one needs room after it.
    return out.putLong(0).flip();
  }

  static Batch decode(ByteBuffer in) {
    int size = in.getInt();
    Vector[] columns = new Vector[in.getInt()];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = read(in);
    }
    return new Batch(size, columns);
  }

  private static void write(FlatVector vector, ByteBuffer out) {
    int size = vector.size();
    out.putInt(size).put((byte) (vector.mayHaveNulls() ? 1 : 0));
    for (int row = 0; vector.mayHaveNulls() && row < size; row++) {
      out.put((byte) (vector.isNull(row) ? 1 : 0));
    }
    if (vector instanceof LongVector longs) {
      writeLongs(longs.values(), size, out.put(LONGS));
    } else if (vector instanceof WideVector wide) {
      writeLongs(wide.highs(), size, out.put(WIDE));
      writeLongs(wide.lows(), size, out);
    } else if (vector instanceof DoubleVector doubles) {
      out.put(DOUBLES).asDoubleBuffer().put(doubles.values(), 0, size);
      out.position(out.position() + size * Double.BYTES);
    } else if (vector instanceof BytesVector text) {
      int total = writeLengths(text.lengths(), size, out.put(TEXT));
      out.putInt(total).put(text.data(), 0, total);
    } else if (vector instanceof ArrayVector arrays) {
      writeLengths(arrays.lengths(), size, out.put(ARRAYS));
      write(arrays.elements().flat(), out);
    } else {
      List<Vector> fields = ((StructVector) vector).fields();
      out.put(STRUCT).putInt(fields.size());
      fields.forEach(field -> write(field.flat(), out));
    }
  }

  private static FlatVector read(ByteBuffer in) {
    int size = in.getInt();
    boolean[] nulls = in.get() == 0 ? null : new boolean[size];
    for (int row = 0; nulls != null && row < size; row++) {
      nulls[row] = in.get() != 0;
    }
    byte form = in.get();
    return switch (form) {
      case LONGS -> new LongVector(size, readLongs(size, in), nulls);
      case WIDE -> new WideVector(size, readLongs(size, in), readLongs(size, in), nulls);
      case DOUBLES -> {
        double[] values = new double[size];
        in.asDoubleBuffer().get(values);
        in.position(in.position() + size * Double.BYTES);
        yield new DoubleVector(size, values, nulls);
      }
      case STRUCT -> {
        List<Vector> fields = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
          fields.add(read(in));
        }
        yield new StructVector(size, fields, nulls);
      }
      default -> readStretches(form, size, nulls, in);
    };
  }

  /** Reads texts or arrays, which lie end to end in a fresh copy. */
  private static FlatVector readStretches(
      byte form, int size, boolean @Nullable [] nulls, ByteBuffer in) {
    int[] starts = new int[size];
    int[] lengths = new int[size];
    for (int row = 0, start = 0; row < size; start += lengths[row++]) {
      starts[row] = start;
      lengths[row] = in.getInt();
    }
    if (form == ARRAYS) {
      return new ArrayVector(size, read(in), starts, lengths, nulls);
    }
    byte[] data = new byte[in.getInt()];
    in.get(data);
    return new BytesVector(size, data, starts, lengths, nulls);
  }

  private static int writeLengths(int[] lengths, int size, ByteBuffer out) {
    int total = 0;
    for (int row = 0; row < size; row++) {
      out.putInt(lengths[row]);
      total += lengths[row];
    }
    return total;
  }

  private static void writeLongs(long[] values, int size, ByteBuffer out) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < size; row++) {
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    int width = Long.BYTES - Long.numberOfLeadingZeros((max - min) | 1) / Byte.SIZE;
    int start = out.putLong(min).put((byte) width).position();
    for (int row = 0; row < size; row++) {
      out.putLong(start + row * width, values[row] - min);
    }
    out.position(start + size * width);
  }

  private static long[] readLongs(int size, ByteBuffer in) {
    long min = in.getLong();
    int width = in.get();
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    int start = in.position();
    long[] values = new long[size];
    for (int row = 0; row < size; row++) {
      values[row] = min + (in.getLong(start + row * width) & mask);
    }
    in.position(start + size * width);
    return values;
  }
}
