package dev.coppice.planner.function;

import static java.util.Objects.requireNonNull;

import dev.coppice.storage.type.Boxed;
import dev.coppice.storage.type.Bytes;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.vector.FlatVector;
import dev.coppice.storage.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a call, seen one row at a time. It belongs to one thread. */
public final class Row {
  private final List<DataType> types;
  private final Vector[] arguments;
  private int index;

  public Row(List<DataType> types, Vector... arguments) {
    this.types = types;
    this.arguments = arguments;
  }

  public Row moveTo(int row) {
    index = row;
    return this;
  }

  public int count() {
    return arguments.length;
  }

  public boolean isNull(int argument) {
    return arguments[argument].isNull(index);
  }

  public boolean hasNull() {
    for (Vector argument : arguments) {
      if (argument.isNull(index)) {
        return true;
      }
    }
    return false;
  }

  /** Whether an integer or a decimal's digits are all in {@link #getLong}. */
  public boolean fitsLong(int argument) {
    return arguments[argument].getHigh(index) == getLong(argument) >> 63;
  }

  public long getLong(int argument) {
    return arguments[argument].getLong(index);
  }

  public int getInt(int argument) {
    return (int) getLong(argument);
  }

  /** Reads an optional argument. */
  public int getInt(int argument, int absent) {
    return argument < count() ? getInt(argument) : absent;
  }

  public double getDouble(int argument) {
    return arguments[argument].getDouble(index);
  }

  /** Reads a decimal or an integer. */
  public BigDecimal getDecimal(int argument) {
    return types.get(argument) instanceof DecimalType decimal
        ? decimal.toBigDecimal(getBoxed(argument))
        : BigDecimal.valueOf(getLong(argument));
  }

  public String getString(int argument) {
    return arguments[argument].getString(index);
  }

  /** Reads an optional argument. */
  public String getString(int argument, String absent) {
    return argument < count() ? getString(argument) : absent;
  }

  public byte[] getBytes(int argument) {
    return ((Bytes) getBoxed(argument)).array();
  }

  /** Reads the elements of an array, the entries of a map or the fields of a struct. */
  public List<?> getList(int argument) {
    return (List<?>) getBoxed(argument);
  }

  /** Reads an argument that is not NULL as {@link Boxed} describes. */
  public Object getBoxed(int argument) {
    return requireNonNull(getBoxedOrNull(argument));
  }

  public @Nullable Object getBoxedOrNull(int argument) {
    return arguments[argument].getBoxed(index);
  }

  /** Reads every argument. */
  public List<@Nullable Object> getAll() {
    List<@Nullable Object> values = new ArrayList<>(count());
    for (int i = 0; i < count(); i++) {
      values.add(getBoxedOrNull(i));
    }
    return values;
  }

  /** Returns the vector that holds an argument at {@link #position}, for reading in place. */
  public FlatVector flat(int argument) {
    return arguments[argument].flat();
  }

  public int position(int argument) {
    return arguments[argument].position(index);
  }
}
