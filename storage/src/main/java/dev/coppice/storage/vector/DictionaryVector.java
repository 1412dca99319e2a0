package dev.coppice.storage.vector;

/**
 * Rows as positions in a dictionary. NULL is an entry like any other; entries may repeat or go
 * unused. A dictionary object stands for the same values whenever it is seen, so work done for an
 * entry can be remembered until another dictionary arrives.
 */
public final class DictionaryVector extends Vector {
  private final FlatVector dictionary;
  private final int[] ids;
  private final boolean mayHaveNulls;

  public DictionaryVector(int size, FlatVector dictionary, int[] ids, boolean mayHaveNulls) {
    super(size);
    this.dictionary = dictionary;
    this.ids = ids;
    this.mayHaveNulls = mayHaveNulls;
  }

  public int[] ids() {
    return ids;
  }

  @Override
  public boolean mayHaveNulls() {
    return mayHaveNulls;
  }

  @Override
  public FlatVector flat() {
    return dictionary;
  }

  @Override
  public int position(int row) {
    return ids[row];
  }
}
