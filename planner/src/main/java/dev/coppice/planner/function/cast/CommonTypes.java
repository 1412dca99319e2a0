package dev.coppice.planner.function.cast;

import static dev.coppice.storage.type.SimpleType.BIGINT;
import static dev.coppice.storage.type.SimpleType.DATE;
import static dev.coppice.storage.type.SimpleType.DOUBLE;
import static dev.coppice.storage.type.SimpleType.STRING;
import static dev.coppice.storage.type.SimpleType.TIMESTAMP;
import static dev.coppice.storage.type.SimpleType.TIMESTAMP_NTZ;
import static dev.coppice.storage.type.SimpleType.VOID;

import dev.coppice.planner.function.value.Decimals;
import dev.coppice.planner.function.value.Integers;
import dev.coppice.planner.function.value.Intervals;
import dev.coppice.storage.type.ArrayType;
import dev.coppice.storage.type.DataType;
import dev.coppice.storage.type.DecimalType;
import dev.coppice.storage.type.Field;
import dev.coppice.storage.type.IntervalType;
import dev.coppice.storage.type.MapType;
import dev.coppice.storage.type.SimpleType;
import dev.coppice.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spark's ANSI rules for the type that several values share. */
public final class CommonTypes {
  private CommonTypes() {}

  public static Optional<DataType> of(List<DataType> types) {
    DataType common = VOID;
    for (DataType type : types) {
      common = of(common, type);
      if (common == null) {
        return Optional.empty();
      }
    }
    return Optional.of(common);
  }

  /** Returns null if the two have nothing in common. */
  public static @Nullable DataType of(DataType left, DataType right) {
    if (left == right || right == VOID || left.equals(right)) {
      return left;
    }
    if (left == VOID) {
      return right;
    }
    if (left == STRING || right == STRING) {
      return withString(left == STRING ? right : left);
    }
    if (left.isNumeric() && right.isNumeric()) {
      return ofNumbers(left, right);
    }
    if (isDateOrTimestamp(left) && isDateOrTimestamp(right)) {
      return left == TIMESTAMP || right == TIMESTAMP ? TIMESTAMP : TIMESTAMP_NTZ;
    }
    if (left instanceof IntervalType a && right instanceof IntervalType b) {
      return a.countsMonths() == b.countsMonths() ? Intervals.spanning(a, b) : null;
    }
    return ofNested(left, right);
  }

  /** Whether a function that wants {@code to} takes {@code from} without a written CAST. */
  public static boolean isImplicit(DataType from, DataType to) {
    if (from == VOID || from.equals(to)) {
      return true;
    }
    if (from.isNested() || to.isNested()) {
      return from.isNested() && to.isNested() && Casts.exists(from, to);
    }
    return (from == STRING && to != VOID)
        || to == STRING
        || (from.isNumeric() && to.isNumeric())
        || (isDateOrTimestamp(from) && isDateOrTimestamp(to))
        || (from instanceof IntervalType && of(from, to) != null);
  }

  public static boolean isDateOrTimestamp(DataType type) {
    return type == DATE || type.isTimestamp();
  }

  private static @Nullable DataType withString(DataType other) {
    if (other.isNumeric()) {
      return other.isIntegral() ? BIGINT : DOUBLE;
    }
    return other instanceof SimpleType ? other : null;
  }

  private static DataType ofNumbers(DataType left, DataType right) {
    if (left.isFloating() || right.isFloating()) {
      return DOUBLE;
    }
    if (left.isIntegral() && right.isIntegral()) {
      return Integers.bits(left) > Integers.bits(right) ? left : right;
    }
    DecimalType a = Decimals.typeFor(left);
    DecimalType b = Decimals.typeFor(right);
    int wholeDigits = Math.max(Decimals.wholeDigits(a), Decimals.wholeDigits(b));
    int scale = Math.min(Math.max(a.scale(), b.scale()), DecimalType.MAX_PRECISION - wholeDigits);
    return new DecimalType(wholeDigits + scale, scale);
  }

  private static @Nullable DataType ofNested(DataType left, DataType right) {
    if (left instanceof ArrayType a && right instanceof ArrayType b) {
      DataType element = of(a.element(), b.element());
      return element == null ? null : new ArrayType(element);
    }
    if (left instanceof MapType a && right instanceof MapType b) {
      DataType key = of(a.key(), b.key());
      DataType value = of(a.value(), b.value());
      return key == null || value == null ? null : new MapType(key, value);
    }
    if (left instanceof StructType a
        && right instanceof StructType b
        && a.fields().size() == b.fields().size()) {
      List<Field> fields = new ArrayList<>();
      for (Field field : a.fields()) {
        DataType type = of(field.type(), b.fields().get(fields.size()).type());
        if (type == null) {
          return null;
        }
        fields.add(new Field(field.name(), type));
      }
      return new StructType(fields);
    }
    return null;
  }
}
