package dev.coppice.planner.eval;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.DictionaryVector;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Gatherer;
import dev.coppice.storage.vector.StructVector;
import dev.coppice.storage.vector.Vector;

/** Takes one field out of structs. */
final class FieldEvaluator implements Evaluator {
  private final Evaluator struct;
  private final int index;
  private final Scratch zeros = new Scratch();
  private final Gatherer gatherer = new Gatherer();

  FieldEvaluator(Evaluator struct, int index) {
    this.struct = struct;
    this.index = index;
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector structs = struct.evaluate(input);
    Vector field = ((StructVector) structs.flat()).fields().get(index);
    if (structs instanceof FlatVector) {
      return field;
    }
    int size = input.size();
    return gatherer.gather(
        field, structs instanceof DictionaryVector coded ? coded.ids() : zeros.ints(size), size);
  }
}
