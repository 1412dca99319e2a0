package dev.coppice.storage.catalog;

import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds a column's values from two files. */
final class TypeMerger {
  /** How an unsigned 64-bit integer reads. It is the one decimal that merges with integers. */
  private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

  private static final List<DataType> INTEGERS =
      List.of(SimpleType.TINYINT, SimpleType.SMALLINT, SimpleType.INT, SimpleType.BIGINT);

  private TypeMerger() {}

  /** Two types of one column that nothing holds. */
  static final class Conflict extends Exception {
    private static final long serialVersionUID = 1;

    final String column;
    final String left;
    final String right;

    Conflict(String column, DataType left, DataType right) {
      super(column, null, false, false);
      this.column = column;
      this.left = left.toString();
      this.right = right.toString();
    }
  }

  /** Matches fields by name in any case. The left side's order and spelling win. */
  static StructType merge(StructType left, StructType right) throws Conflict {
    return mergeFields(left, right, "");
  }

  /** Returns a name that two fields of one struct share, but for case, or null. */
  static @Nullable String repeatedName(DataType type) {
    if (type instanceof ArrayType array) {
      return repeatedName(array.element());
    }
    if (type instanceof MapType map) {
      return repeatedName(map.entry());
    }
    if (type instanceof StructType struct) {
      Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      for (Field field : struct.fields()) {
        String repeated = names.add(field.name()) ? repeatedName(field.type()) : field.name();
        if (repeated != null) {
          return repeated;
        }
      }
    }
    return null;
  }

  private static StructType mergeFields(StructType left, StructType right, String prefix)
      throws Conflict {
    List<Field> fields = new ArrayList<>(left.fields());
    Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < fields.size(); i++) {
      positions.put(fields.get(i).name(), i);
    }
    for (Field field : right.fields()) {
      Integer position = positions.get(field.name());
      if (position == null) {
        fields.add(field);
      } else {
        Field known = fields.get(position);
        DataType type = widen(known.type(), field.type(), prefix + known.name());
        fields.set(position, new Field(known.name(), type));
      }
    }
    return new StructType(fields);
  }

  private static DataType widen(DataType left, DataType right, String column) throws Conflict {
    if (right == SimpleType.VOID || left.equals(right)) {
      return left;
    }
    if (left == SimpleType.VOID) {
      return right;
    }
    if (left instanceof StructType a && right instanceof StructType b) {
      return mergeFields(a, b, column + ".");
    }
    if (left instanceof ArrayType a && right instanceof ArrayType b) {
      return new ArrayType(widen(a.element(), b.element(), column + ".element"));
    }
    if (left instanceof MapType a && right instanceof MapType b) {
      return new MapType(
          widen(a.key(), b.key(), column + ".key"), widen(a.value(), b.value(), column + ".value"));
    }
    DataType number = left.isNumeric() && right.isNumeric() ? widenNumbers(left, right) : null;
    if (number == null) {
      throw new Conflict(column, left, right);
    }
    return number;
  }

  private static @Nullable DataType widenNumbers(DataType left, DataType right) {
    if (left instanceof DecimalType a && right instanceof DecimalType b) {
      int scale = Math.max(a.scale(), b.scale());
      int precision = scale + Math.max(a.precision() - a.scale(), b.precision() - b.scale());
      return precision <= DecimalType.MAX_PRECISION ? new DecimalType(precision, scale) : null;
    }
    if (left instanceof DecimalType || right instanceof DecimalType) {
      boolean unsigned = left.equals(UNSIGNED_LONG) || right.equals(UNSIGNED_LONG);
      return unsigned && (left.isIntegral() || right.isIntegral()) ? UNSIGNED_LONG : null;
    }
    if (left.isIntegral() && right.isIntegral()) {
      return INTEGERS.indexOf(left) > INTEGERS.indexOf(right) ? left : right;
    }
    return SimpleType.DOUBLE;
  }
}
