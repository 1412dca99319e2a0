package dev.coppice.storage.vector;

import dev.coppice.storage.type.Bytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Strings as stretches of one array, in any order, so that decoding and filtering copy no text. */
public final class BytesVector extends FlatVector {
  private final byte[] data;
  private final int[] starts;
  private final int[] lengths;

  public BytesVector(
      int size, byte[] data, int[] starts, int[] lengths, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.data = data;
    this.starts = starts;
    this.lengths = lengths;
  }

  public byte[] data() {
    return data;
  }

  public int[] starts() {
    return starts;
  }

  public int[] lengths() {
    return lengths;
  }

  @Override
  Object box(int row) {
    return new Bytes(Arrays.copyOfRange(data, starts[row], starts[row] + lengths[row]));
  }
}
