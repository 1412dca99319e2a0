package dev.coppice.exec.aggregate;

import dev.coppice.storage.vector.Batch;
import dev.coppice.storage.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Gives each key a slot, at which the accumulators keep its group's state. */
interface GroupKeys {
  /** Returns each row's slot, or null, with nothing added, if some key can't have one. */
  int @Nullable [] add(Batch keys);

  /** Whether the latest batch was known to have one key without a look at its rows. */
  boolean wasConstant();

  /** Returns the number of groups. */
  int size();

  /** Returns a number that every slot is below. */
  int slotCount();

  /** Returns the slots of some groups, which are numbered from zero without gaps. */
  int[] slotsOf(int[] groups);

  Vector[] decode(int[] slots);

  long retainedBytes();
}
