package dev.coppice.storage.parquet.column;

import dev.coppice.storage.type.DataType;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import dev.coppice.storage.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins the parts of a vector that come from different pages, keeping a shared dictionary. */
final class Pieces {
  private final VectorBuilder flat;
  private @Nullable FlatVector dictionary;
  private int[] ids = {};
  private int idCount;
  private boolean mayHaveNulls;

  Pieces(DataType type) {
    flat = VectorBuilder.of(type);
  }

  void clear() {
    flat.reset();
    dictionary = null;
    idCount = 0;
    mayHaveNulls = false;
  }

  /** Copies a piece, which the next page may then overwrite. */
  void add(Vector piece) {
    if (flat.size() == 0 && piece instanceof DictionaryVector coded) {
      if (ids.length < idCount + piece.size()) {
        ids = Arrays.copyOf(ids, 2 * (idCount + piece.size()));
      }
      System.arraycopy(coded.ids(), 0, ids, idCount, piece.size());
      idCount += piece.size();
      dictionary = coded.flat();
      mayHaveNulls |= coded.mayHaveNulls();
      return;
    }
    if (dictionary != null) {
      flat.appendAll(build());
      dictionary = null;
    }
    flat.appendAll(piece);
  }

  Vector build() {
    return dictionary == null
        ? flat.build()
        : new DictionaryVector(idCount, dictionary, ids, mayHaveNulls);
  }
}
